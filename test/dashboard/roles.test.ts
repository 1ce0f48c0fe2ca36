import { beforeAll, expect, it } from 'vitest';
import { TAB_IDS } from '../../webviews/task/tabs';
import { describeIf } from '../support/requirements';
import { addMember, enableTeam, type TestMember } from '../support/team';
import { button, dialog, gone, link, sees, settled } from './support/locators';
import { SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

const PAGES = [
  ...['', 'clusters', 'tasks', 'review', 'raised', 'inbox', 'builders', 'traffic', 'report'],
  ...['members', 'members/audit', 'settings', 'settings/memories/rounding'],
  ...['project', 'memories', 'credentials', 'variables', 'doctor', 'browsers', 'prompts'].map(
    (section) => `settings/${section}`,
  ),
  ...TAB_IDS.map((tab) => `tasks/prices/${tab}`),
];

/** All that a viewer can press or type in. Each only changes what they see, or what is their own. */
const FOR_A_VIEWER = [
  /^(Copy|Fold|Unfold|Enlarge|View|Download|Show|Go to|Skip to|Signed in as|Sign out)\b/,
  /^(Search|Watch|Keyboard shortcuts|Markdown|PDF|Mark as reviewed)$/,
  /^(Walkthrough|All files|Load all diffs|Full diff|Unified|Split|Scroll|Wrap)$/,
  /^(Presented|Diagram|Source)$/,
  /^The (cart after the change|new logo)$/,
];

const CONTROLS = `[...document.querySelectorAll('button, a.button, textarea')]
  .filter((each) => !each.closest('dialog'))
  .map((each) => each.getAttribute('aria-label') ?? each.labels?.[0]?.innerText ?? each.textContent.trim())`;

describeIf('vscode', 'The dashboard by role', () => {
  const dashboard = suiteDashboard({
    ...SHOP,
    async prepare(project) {
      await SHOP.prepare!(project);
      const client = await project.connect();
      const comment = { intent: 'comment', body: 'Name the unit.' } as const;
      const lines = { file: 'src/cart.js', line: 33 };
      await client.call('lazy/threads/post', { task: 'prices', ...comment, lines });
      await client.call('lazy/memory/save', { name: 'rounding', body: 'Round once.' });
      await project.work('pay');
    },
  });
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

  it('has no page that offers a viewer, or asks for, what they may not have', async () => {
    const { page } = dashboard;
    const offered = new Set<string>();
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
      for (const name of await page.evaluate<string[]>(CONTROLS)) {
        if (!FOR_A_VIEWER.some((allowed) => allowed.test(name))) offered.add(`${path}: ${name}`);
      }
    }
    expect([...offered]).toEqual([]);

    await dashboard.open('/tasks/prices/changes');
    await sees(page, 'Name the unit.');
    await dashboard.audit('viewer-changes');
    await button(page, 'Search').click();
    await dialog(page).getByRole('combobox').fill('>new');
    await sees(page, 'No command matches.');
  });

  it('says what a role may not do, and follows a change of role', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/pay/review');
    await sees(page, 'Acting on a task needs the member role, and yours is viewer.');
    await sees(page, 'View only');
    await gone(link(page, 'New task'));
    await dashboard.audit('viewer-review');

    await admin.call('lazy/team/role', { member: guest.email, role: 'member' });
    await link(page, 'New task').waitFor();
    await sees(page, 'Nothing holds up an accept.');
    expect(await button(page, 'Accept').getAttribute('aria-disabled')).toBeNull();

    await dashboard.open('/settings/variables');
    await sees(page, 'No variables');
    await gone(button(page, 'Set a variable'));
    await gone(link(page, 'Doctor'));
    await dashboard.open('/settings/doctor');
    await sees(page, 'This needs the admin role, and yours is member.');
    await dashboard.audit('member-doctor');
    expect(refused).toEqual([]);
  });
});
