import { expect, it } from 'vitest';
import { ASKS_ONCE } from '../support/asks-the-model';
import { shellAgent } from '../support/project';
import { describeIf } from '../support/requirements';
import { always, scriptedModel } from '../support/scripted-model';
import { withHeaders } from '../usage/limited-project';
import { button, gone, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'usage limits in the dashboard', () => {
  const dashboard = suiteDashboard({ agent: 'await_file go' });

  it('show on the home page once there are any, and a spent budget is raised from its task', async () => {
    const { page, project } = dashboard;
    const card = page.getByRole('region', { name: 'Usage limits' });
    await project.start('login');
    await dashboard.open('/');
    await sees(page, 'Do login');
    expect(await card.count()).toBe(0);

    const headers = {
      'anthropic-ratelimit-unified-5h-utilization': '0.93',
      'anthropic-ratelimit-unified-5h-reset': String(Math.ceil(Date.now() / 1000) + 3600),
    };
    const model = await scriptedModel([always(withHeaders(headers))]);
    const script = `${ASKS_ONCE}; ${ASKS_ONCE}`;
    project.configure({
      agents: { claude: shellAgent(script, { endpoint: model.url }) },
      limits: { task_tokens: 100, daily_tokens: 1000 },
    });
    await project.work('runaway', '--agent', 'claude');
    project.configure({
      limits: { max_concurrent_tasks: 1 },
      usage_pause: { threshold_percent: 90 },
    });
    await project.start('search');
    await project.start('export', '--agent', 'claude');
    await sees(card, '1 of 1 in use: login');
    await sees(card, '93% used, pauses at 90%');
    await sees(card, 'Waiting: export');
    await sees(page, '#1 in line for a slot');
    await dashboard.audit('usage-limits');

    await card.getByRole('link', { name: 'runaway' }).click();
    await sees(page, 'limits.task_tokens allows 100');
    await dashboard.audit('budget-spent');
    await button(page, /^Raise it to/).click();
    await sees(page, 'usage limit until');
    await gone(button(page, /^Raise it to/));
  });
});
