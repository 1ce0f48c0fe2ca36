import { beforeAll, expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { addMember, enableTeam, type TestMember } from '../support/team';
import { button, gone, link, sees, settled } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const PAGES = [
  ...['', 'clusters', 'tasks', 'review', 'raised', 'inbox', 'builders', 'traffic', 'report'],
  ...['', '/memories', '/credentials', '/variables', '/doctor', '/browsers', '/prompts'].map(
    (section) => `settings${section}`,
  ),
  ...['summary', 'changes', 'turns', 'comments', 'journal', 'artifacts', 'stats', 'shell', 'services'].map(
    (tab) => `tasks/pay/${tab}`,
  ),
];

describeIf('vscode', 'The dashboard by role', () => {
  const dashboard = suiteDashboard({ prepare: (project) => project.work('pay') });
  const refused: string[] = [];
  let admin: TestMember, guest: TestMember;

  beforeAll(async () => {
    const { page, project } = dashboard;
    const undos: (() => void)[] = [];
    admin = await enableTeam(project, 'Admin', (undo) => undos.push(undo));
    guest = await addMember(project, 'viewer', 'Guest', (undo) => undos.push(undo));
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => {
        const { error } = JSON.parse(String(payload));
        if (/role_required|server_only/.test(error?.data?.code)) refused.push(error.message);
      }),
    );
    await page.goto(await guest.link());
    await page.locator('#main').waitFor();
    return () => undos.forEach((undo) => undo());
  });

  it('has no page that asks for what a viewer may not have', async () => {
    const { page } = dashboard;
    for (const path of PAGES) {
      await page.evaluate(`(async () => {
        const link = Object.assign(document.createElement('a'), { href: '/${path}' });
        document.querySelector('#main').append(link);
        link.click();
        link.remove();
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
      })()`);
      await settled(page);
      expect(refused, path).toEqual([]);
    }
  });

  it('says why a control is not for a role, and follows a change of role', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/pay/review');
    await sees(page, 'Acting on a task needs the member role, and yours is viewer.');
    await sees(page, 'View only');
    await gone(link(page, 'New task'));
    const isDisabled = (name: string) => button(page, name).getAttribute('aria-disabled');
    for (const name of ['Accept', 'Unblock', 'Ask']) expect(await isDisabled(name)).toBe('true');
    await dashboard.audit('viewer-review');

    await admin.call('lazy/team/role', { member: guest.email, role: 'member' });
    await link(page, 'New task').waitFor();
    await sees(page, 'Nothing holds up an accept.');
    expect(await isDisabled('Accept')).toBeNull();

    await dashboard.open('/settings/variables');
    await sees(page, 'No variables');
    expect(await button(page, 'Set a variable').getAttribute('title')).toContain('admin role');
    await dashboard.open('/settings/doctor');
    await sees(page, 'This needs the admin role, and yours is member.');
    await dashboard.audit('member-doctor');
    expect(refused).toEqual([]);
  });
});
