import { afterAll, expect, it } from 'vitest';
import { colleaguesRequest } from '../support/forges/colleagues-request';
import { connectProject } from '../support/forges/connect-project';
import { startForge } from '../support/forges/start';
import type { TestForge, TestRepository } from '../support/forges/test-forge';
import { describeIf } from '../support/requirements';
import { button, card, dialog, field, gone, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'pull requests in the dashboard', () => {
  let forge: TestForge;
  let origin: TestRepository;
  let connection: Awaited<ReturnType<typeof connectProject>>;
  afterAll(() => forge?.stop());
  const dashboard = suiteDashboard({
    agent: 'echo "$turn" >> "$LAZY_TASK"; commit Work',
    async prepare(project) {
      forge = await startForge('gitlab');
      origin = await forge.newRepository({ isPublic: true });
      connection = await connectProject(project, forge.kind, origin);
      project.configure({ daemon: { auto_react_comments: false } });
    },
  });
  const submitButton = () => button(dialog(dashboard.page), 'Submit');

  it('says why a task cannot be submitted, and then wants its target typed', async () => {
    const { page, project } = dashboard;
    await project.work('fix');
    await dashboard.open('/tasks/fix');
    await button(page.getByRole('group', { name: 'Actions' }), 'Submit').click();
    await sees(dialog(page), /remote\.driver/);
    expect(await submitButton().isDisabled()).toBe(true);
    await dashboard.audit('submit-refused');

    project.configure({ remote: connection.remote });
    await project.run(['auth', 'set', forge.kind], { input: origin.token });
    await field(dialog(page), 'Title').fill('Correct the greeting');
    await field(dialog(page), 'Open it as a draft').check();
    await button(dialog(page), 'Cancel').click();
    await button(page, 'Submit').click();
    await field(dialog(page), 'Type main or fix to confirm').fill('yes');
    expect(await submitButton().isDisabled()).toBe(true);
    await dashboard.audit('submit-typed');
    await field(dialog(page), 'Type main or fix to confirm').fill('main');
    await submitButton().click();
    await gone(dialog(page));

    const [request] = await origin.requests();
    expect(request).toMatchObject({
      isDraft: true,
      title: expect.stringContaining('Correct the greeting'),
    });
    await link(card(page, 'Merge request !1'), request.url).waitFor();
  });

  it('shows checks, comments and trouble as they come', async () => {
    const { page, project } = dashboard;
    const [{ number, head, url }] = await origin.requests();
    await origin.setCheck(head, { name: 'build', state: 'passed' });
    await origin.setCheck(head, { name: '<b>lint</b>', state: 'failed' });
    await origin.comment(number, { by: 'colleague', body: 'Why 1?', file: 'fix', line: 1 });
    await dashboard.open('/tasks/fix/review');
    const request = card(page, 'Merge request !1');
    await button(request, 'Refresh').click();
    await sees(request, '1 of 2 checks failed');
    expect(await link(request, '<b>lint</b>').getAttribute('rel')).toBe('noopener noreferrer');
    await sees(page, `${origin.login('colleague')} on GitLab`);
    expect(await link(page, 'From the merge request').getAttribute('href')).toContain(url);
    await dashboard.audit('request-checks');

    await dashboard.open('/tasks');
    expect(await link(page, 'MR !1 · checks failed').getAttribute('href')).toBe(url);
    await dashboard.audit('request-list');
    expect(await project.text('list')).toContain('(MR !1 checks failed) Do fix');
    expect(await project.text('status', 'fix')).toMatch(
      /Merge request !1 {2}draft, into main\n.*\n {2}1 of 2 checks failed\n +failed +<b>lint/,
    );
    expect(await project.text('threads', 'fix')).toContain(`From the merge request: ${url}`);

    await dashboard.open('/tasks/fix');
    const token = await origin.revokeToken();
    await button(request, 'Refresh').click();
    await sees(request, /rejected the token/);
    await sees(request, /lazy tries again at/);
    await dashboard.audit('request-problem');
    await link(request, 'Store a token').click();
    await button(page, 'Add a credential').click();
    await field(dialog(page), 'Name').fill(forge.kind);
    await field(dialog(page), 'Secret').fill(token);
    await button(dialog(page), 'Store').click();
    await gone(dialog(page));
    await dashboard.open('/tasks/fix');
    await link(page, 'MR !1 · checks failed').waitFor();
  });

  it("links a colleague's request by its URL, and merges it once failed CI is waived", async () => {
    const { page, project } = dashboard;
    const { url, head } = await colleaguesRequest(project, origin, 'login');
    await origin.setCheck(head, { name: 'lint', state: 'failed' });
    await dashboard.open('/tasks/link');
    await field(page, 'Branch').fill(url);
    await button(page, 'Link').click();
    await link(card(page, 'Merge request !2'), url).waitFor();

    await dashboard.open('/tasks/login/review?do=accept');
    await sees(dialog(page), 'CI has failed on login: lint');
    expect(await button(dialog(page), 'Accept').isDisabled()).toBe(true);
    await dashboard.audit('accept-failed-ci');
    await field(dialog(page), 'Merge although CI has not passed').check();
    await button(dialog(page), 'Accept').click();
    await sees(page, 'login has landed on main');
    expect((await origin.requests())[1]).toMatchObject({ url, state: 'merged' });
  });

  it('takes a tick for a protected target, next to Accept', async () => {
    const { page, project } = dashboard;
    await origin.protect('main');
    await project.work('docs');
    await dashboard.open('/tasks/docs/review');
    await button(page.getByRole('region', { name: 'Decide' }), 'Submit').click();
    await sees(dialog(page), 'main is protected');
    expect(await submitButton().isDisabled()).toBe(true);
    await field(dialog(page), 'Yes, open the merge request').check();
    await dashboard.audit('submit-protected');
    await submitButton().click();
    await card(page, 'Merge request !3').waitFor();
    expect((await origin.requests())[2]).toMatchObject({ title: 'Do docs', isDraft: false });
  });
});
