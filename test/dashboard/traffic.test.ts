import { expect, it } from 'vitest';
import { asksModel, asksPolicy } from '../support/model-client';
import { shellAgent } from '../support/project';
import { describeIf } from '../support/requirements';
import { fail, say, scriptedModel } from '../support/scripted-model';
import { card, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Traffic', () => {
  const dashboard = suiteDashboard();

  it('shows requests as they pass, and a denial on its task with the setting that allows it', async () => {
    const { page, project } = dashboard;
    const model = await scriptedModel([fail(529), say('One')]);
    const denied = asksPolicy('Read', { file_path: '/home/agent/.ssh/id_ed25519' });
    const script = [asksModel(), asksModel(), denied].join('\n');
    project.configure({ agents: { script: shellAgent(script, { endpoint: model.url }) } });
    await dashboard.open('/');
    await link(page, 'Traffic').click();
    await sees(page, 'No entries');

    await project.work('t');
    const entries = page.getByRole('list', { name: 'Audit trail' }).getByRole('listitem');
    await expect.poll(() => entries.count()).toBe(3);
    await sees(page.getByRole('table', { name: 'Latency' }), model.url);
    await dashboard.audit('traffic');
    await link(page, 'Failed').click();
    await expect.poll(() => entries.allInnerTexts()).toEqual([expect.stringContaining('529')]);

    await dashboard.open('/tasks/t');
    await sees(card(page, 'Denied'), 'deny_secret_path_reads');
    await dashboard.audit('denials');
    await link(card(page, 'Denied'), 'Audit trail').click();
    await expect.poll(() => entries.allInnerTexts()).toEqual([expect.stringContaining('.ssh')]);

    await dashboard.open('/traffic?task=t&before=1');
    expect(await link(page, 'Show every task').getAttribute('href')).toBe('/traffic');
  });
});
