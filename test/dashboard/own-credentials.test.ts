import { expect, it } from 'vitest';
import { ASKS_ONCE } from '../support/asks-the-model';
import { describeIf } from '../support/requirements';
import { always, say, scriptedModel } from '../support/scripted-model';
import { shellAgent } from '../support/shell-agent';
import { addMember, enableTeam } from '../support/team';
import { box, button, dialog, field, gone, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const KEY = 'made-up-key-of-a-member';

describeIf('vscode', "A member's own credentials in the dashboard", () => {
  const dashboard = suiteDashboard({ prepare: (project) => project.work('cart') });

  it('leads from a refused unblock to a turn on their key, with their words', async () => {
    const { page, project } = dashboard;
    const model = await scriptedModel([always(say('Fine'))]);
    const script = shellAgent(ASKS_ONCE, { endpoint: model.url, credential: 'gateway' });
    project.configure({ agents: { script } });
    await enableTeam(project);
    await page.goto(await (await addMember(project, 'member', 'Bo')).link());
    const notice = page.getByText('you have yet to connect "gateway"');
    await notice.waitFor();
    await dashboard.audit('credential-missing');

    await dashboard.open('/tasks/cart/review');
    await box(page, /feedback/i).fill('Round the total.');
    await button(page, 'Unblock').click();
    await button(dialog(page), 'Unblock').click();
    await sees(page, 'Your feedback is saved');
    await dashboard.audit('credential-refused');
    await link(page, 'Connect your credential').click();
    await button(page, 'Connect a credential').click();
    expect(await field(dialog(page), 'Name').inputValue()).toBe('gateway');
    await field(dialog(page), 'Secret').fill('two words');
    await button(dialog(page), 'Connect').click();
    await dialog(page).getByRole('alert').waitFor();
    await field(dialog(page), 'Secret').fill(KEY);
    await dashboard.audit('credential-dialog');
    await button(dialog(page), 'Connect').click();
    await button(page, 'Replace gateway').waitFor();
    await gone(notice);
    await dashboard.audit('credential-connected');
    const kept = 'JSON.stringify([localStorage, sessionStorage, document.body.innerHTML])';
    expect(await page.evaluate(kept)).not.toContain(KEY);

    await dashboard.open('/tasks/cart/review');
    await button(page, 'Unblock').click();
    await button(dialog(page), 'Unblock').click();
    await expect
      .poll(() => model.requests.map(({ headers }) => headers['x-api-key']))
      .toEqual([KEY]);
    expect(project.prompt(await project.lazy('wait', 'cart'), 2)).toContain('Round the total.');
    await dashboard.open('/tasks/cart/turns');
    await sees(page, 'paid by Bo');
    await dashboard.audit('credential-turns');

    await dashboard.open('/settings/credentials');
    await button(page, 'Disconnect gateway').click();
    await button(dialog(page), 'Disconnect').click();
    await notice.waitFor();
  });
});
