import { expect, it } from 'vitest';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { button, dialog, field, gone, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const SECRET = 'made-up-4f9c1e7b';

describeIf('vscode', 'Variables', () => {
  const dashboard = suiteDashboard();

  it("sets and removes the project's and a task's, and the page keeps no value", async () => {
    const { page, project } = dashboard;
    await project.lazy('create', '--code', 'pay', '--goal', 'Take payments');
    await dashboard.open('/settings/variables');
    await button(page, 'Set a variable').click();
    await field(page, 'Name').fill('PATH');
    await field(page, 'Value').fill('eu');
    await button(dialog(page), 'Set').click();
    await sees(dialog(page), 'PATH cannot be set');
    await field(page, 'Name').fill('REGION');
    await button(dialog(page), 'Set').click();
    await sees(page, 'not masked');
    await button(page, 'Remove REGION').waitFor();
    await dashboard.audit('variables-project');

    await dashboard.open('/tasks/pay');
    await page.getByLabel('More actions').click();
    await button(page, 'Variables…').click();
    await field(page, 'Name').fill('STRIPE_API_KEY');
    await field(page, 'Value').fill(SECRET);
    expect(await field(page, 'Value').getAttribute('type')).toBe('password');
    await button(dialog(page), 'Set').click();
    await gone(dialog(page));
    expect(textOf(project.layout().variables)).toContain(SECRET);
    expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain(
      SECRET,
    );

    await dashboard.open('/tasks/pay?do=variables');
    await sees(dialog(page), 'From the project');
    await dashboard.audit('variables-task');
    await button(page, 'Remove STRIPE_API_KEY').click();
    await gone(button(page, 'Remove STRIPE_API_KEY'));

    await dashboard.open('/settings/variables');
    await button(page, 'Remove REGION').click();
    await button(dialog(page), 'Remove').click();
    await sees(page, 'No variables');
    expect(await project.lazy('env', 'list', 'pay')).toEqual([]);
  });
});
