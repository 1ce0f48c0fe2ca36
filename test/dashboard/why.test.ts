import { it } from 'vitest';
import { describeIf } from '../support/requirements';
import { button, field, gone, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'What the project remembers', () => {
  const dashboard = suiteDashboard();

  it('leads from a line of a diff, and from the palette, to the task behind it', async () => {
    const { page, project } = dashboard;
    await project.work('count', '--prompt', 'Keep a **count** of the turns.');
    await project.lazy('comment', 'count', '--file', 'c', '--line', '1', '-m', 'Why a file?');
    await project.lazy('unblock', 'count');
    await project.settled('count');
    await dashboard.open('/tasks/count/changes');
    await button(page, 'Comment on line 2').click();
    await page.getByRole('link', { name: 'Why is it here?' }).click();
    await sees(page, 'count wrote this line in turn 2.');

    await project.lazy('accept', 'count', '--reason', 'It will do.');
    await dashboard.open('/why');
    await field(page, 'File and line').fill('c:9');
    await button(page, 'Trace the line').click();
    await sees(page, 'so it has no line 9');
    await field(page, 'File and line').fill('c:1');
    await button(page, 'Trace the line').click();
    await sees(page, 'count wrote this line in turn 1.');
    await sees(page, 'Why a file?');
    await sees(page, 'It will do.');
    await dashboard.audit('why');

    await dashboard.open('/');
    await button(page, 'Search').click();
    await page.getByRole('combobox').fill('a:1');
    await page.getByRole('option', { name: 'Why is a:1 here?' }).click();
    await sees(page, 'No task wrote this line.');
  });

  it('lists prior work as a new task is typed', async () => {
    const { page, project } = dashboard;
    await project.lazy('create', '--code', 'redis', '--goal', 'Cache the price list in Redis');
    await project.lazy('close', 'redis', '--reason', 'No new servers.');
    await dashboard.open('/tasks/new');
    const list = page.getByRole('region', { name: 'Prior work' });
    await field(page, 'Goal').fill('Cache prices in memory');
    await sees(list, 'No new servers.');
    await dashboard.audit('prior-work');
    await field(page, 'Goal').fill('Translate the home page');
    await gone(list);
  });
});
