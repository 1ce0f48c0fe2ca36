import { expect, it } from 'vitest';
import { AGENTS } from '../clusters/puppet';
import { describeIf } from '../support/requirements';
import { box, button, dialog, field, gone, link, sees, statusBar } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Clusters', () => {
  const dashboard = suiteDashboard();

  it('makes a cluster, follows its subtasks, and defers one', async () => {
    const { page, project } = dashboard;
    project.configure({ agents: AGENTS });
    const entry = page.getByRole('navigation', { name: 'Project' }).getByRole('link').nth(1);
    await dashboard.open('/');
    await entry.click();
    await sees(page, 'No open cluster');
    await link(page, 'New cluster').click();
    expect(await field(page, 'Type').inputValue()).toBe('cluster');

    await project.work('house', '--type', 'cluster');
    await project.work('roof', '--parent', 'house');
    await project.lazy('accept', 'roof');
    await project.start('walls', '--parent', 'house', '--agent', 'worker');
    await project.lazy('create', '--goal', 'Dig a pond', '--code', 'pond', '--parent', 'house');
    await entry.click();
    const cluster = page.getByRole('region', { name: 'Cluster house' });
    await sees(cluster, '1 of 3 accepted · running walls');
    expect(await entry.locator('.badge').innerText()).toBe('1');

    await link(cluster, 'Dig a pond').click();
    await button(page, 'More actions').click();
    await button(page, 'Defer').click();
    await box(dialog(page), 'Reason').fill('After the winter');
    await button(dialog(page), 'Defer').click();
    await sees(page, 'Deferred: After the winter');
    await gone(dialog(page));
    await entry.click();
    await sees(cluster, '1 of 2 accepted · running walls · deferred pond');
    await dashboard.audit('clusters');

    await dashboard.open('/tasks/house/subtasks');
    await sees(statusBar(page), 'Cluster: 1 of 2 accepted');
    await sees(page, 'After the winter');
    await dashboard.audit('cluster-subtasks');
    await link(statusBar(page), 'pond').click();
    await button(page, 'Undefer').click();
    await button(dialog(page), 'Undefer').click();
    await gone(dialog(page));

    await dashboard.open('/tasks/house/regions');
    const region = page.getByRole('listitem').filter({ has: link(page, 'roof') });
    await region.getByRole('link').first().click();
    const scope = page.getByRole('combobox', { name: 'Scope' });
    await expect.poll(() => scope.inputValue()).toBe('?region=roof');
    await expect.poll(() => scope.locator('option:checked').textContent()).toMatch(/^Region: .+ /);

    await project.lazy('close', 'walls');
    await project.lazy('close', 'house');
    await entry.click();
    await sees(page, 'Finished');
    await sees(cluster, '1 of 1 accepted · 1 closed');
    await gone(entry.locator('.badge'));
  });
});
