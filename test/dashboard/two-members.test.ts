import type { Page } from 'playwright-core';
import { beforeAll, expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { addMember, enableTeam, type TestMember } from '../support/team';
import { openPage } from '../vscode/support/browser';
import { provideChromium } from '../vscode/support/programs';
import { box, button, card, dialog, field, sees, statusBar, tab } from './support/locators';
import { SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

const task = 'prices';
const kept = () => undefined;

describeIf('vscode', 'two members in two browsers', () => {
  const dashboard = suiteDashboard(SHOP);
  interface Seat {
    member: TestMember;
    page: Page;
    /** All that the daemon has sent to this browser. */
    frames: string[];
  }
  let admin: Seat, other: Seat;
  const cart = ({ page }: Seat) => card(page, 'src/cart.js');

  async function seat(member: TestMember, page: Page): Promise<Seat> {
    const frames: string[] = [];
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => frames.push(String(payload))),
    );
    await page.goto(await member.link(`/tasks/${task}/changes`));
    return { member, page, frames };
  }

  beforeAll(async () => {
    const { project, page } = dashboard;
    admin = await seat(await enableTeam(project, 'Admin', kept), page);
    const second = await openPage(await provideChromium(), project.box.env);
    second.page.on('pageerror', (thrown) => dashboard.faults.push(String(thrown.stack)));
    other = await seat(await addMember(project, 'member', 'Member One', kept), second.page);
    return second.close;
  });

  it("shows each the other's sent comments at once, and never their drafts or ticks", async () => {
    for (const [each, line] of [
      [admin, 31],
      [other, 32],
    ] as const) {
      const { member, page } = each;
      await button(cart(each), `Comment on line ${line}`).click();
      await box(page, `Comment on src/cart.js:${line}`).fill(`Unsent by ${member.name}`);
      await expect
        .poll(async () => (await member.call('lazy/drafts/list', { task })).items)
        .toMatchObject([{ text: `Unsent by ${member.name}` }]);
    }
    const viewed = ({ page }: Seat) => field(card(page, 'src/round.ts'), 'Viewed');
    await viewed(admin).check();
    await expect
      .poll(async () => (await admin.member.call('lazy/drafts/ticks', { task })).items)
      .toHaveLength(1);

    for (const [each, reader] of [
      [admin, other],
      [other, admin],
    ] as const) {
      const { name } = each.member;
      await button(cart(each), 'Comment on line 34').click();
      await box(each.page, 'Comment on src/cart.js:34').fill(`Sent by ${name}`);
      await each.page.keyboard.press('Control+Enter');
      const message = ({ page }: Seat) => page.locator('.message', { hasText: `Sent by ${name}` });
      await message(reader).locator('strong', { hasText: name }).waitFor();
      await button(message(each), 'Withdraw').waitFor();
      expect(await button(message(reader), /Edit|Withdraw/).count()).toBe(0);
    }
    await sees(statusBar(other.page), '2 comments queued');
    await cart(admin).locator('.message').first().scrollIntoViewIfNeeded();
    await dashboard.audit('two-members');

    // A page that is loaded afresh reads everything that it may.
    for (const [each, line] of [
      [admin, 31],
      [other, 32],
    ] as const) {
      await each.page.reload();
      await expect
        .poll(() => box(each.page, `Comment on src/cart.js:${line}`).inputValue())
        .toBe(`Unsent by ${each.member.name}`);
    }
    await expect.poll(() => viewed(admin).isChecked()).toBe(true);
    expect(await viewed(other).isChecked()).toBe(false);
    for (const [{ member }, { frames }] of [
      [admin, other],
      [other, admin],
    ] as const) {
      const received = frames.join('\n');
      expect(received).toContain(`Sent by ${member.name}`);
      expect(received).not.toContain(`Unsent by ${member.name}`);
      const draftNews = frames
        .flatMap((frame) => JSON.parse(frame).params?.changes ?? [])
        .filter(({ area }) => area === 'draft');
      expect(draftNews).not.toEqual([]);
      expect(draftNews.filter(({ reviewer }) => !reviewer || reviewer.includes(member.id))).toEqual(
        [],
      );
    }
    const tick = /"kind":"file","path":"src\/round.ts","oldBlob"/;
    expect(admin.frames.join()).toMatch(tick);
    expect(other.frames.join()).not.toMatch(tick);
  });

  it('makes one merge of two accepts at once, and tells the other who made it', async () => {
    const { project } = dashboard;
    const { call } = other.member;
    await call('lazy/protected/decide', {
      task,
      files: ['test/cart.test.js'],
      decision: 'approved',
    });
    await sees(card(admin.page, 'test/cart.test.js'), 'Approved by Member One');
    await card(admin.page, 'test/cart.test.js').scrollIntoViewIfNeeded();
    await dashboard.photograph('approved-by');
    for (const { id } of (await call('lazy/raised/list', { task })).items)
      await call('lazy/raised/decide', { id, decision: 'respond', text: 'Up.' });
    await tab(admin.page, 'raised').click();
    await sees(admin.page, 'by Member One');
    await dashboard.photograph('decided-by');
    for (const { member } of [admin, other]) {
      const { items } = await member.call('lazy/threads/list', { task });
      const own = items
        .flatMap(({ messages }) => messages)
        .find(({ refusals }) => !refusals.withdraw);
      await member.call('lazy/threads/withdraw', { task, message: own!.id });
    }

    // Each accept is held at its browser's edge until both have been sent.
    const held: (() => void)[] = [];
    const tip = project.git('rev-parse', 'main').trim();
    await Promise.all(
      [admin, other].map(async ({ page }) => {
        await page.routeWebSocket(/./, (socket) => {
          const server = socket.connectToServer();
          socket.onMessage((message) => {
            if (!String(message).includes('"lazy/merge/accept"')) return server.send(message);
            if (held.push(() => server.send(message)) === 2) for (const send of held) send();
          });
        });
        await dashboard.open(`/tasks/${task}/review`, page);
        await button(page.locator('#main'), 'Accept').first().click();
        await button(dialog(page), 'Accept').click();
      }),
    );
    await expect.poll(async () => (await call('lazy/tasks/get', { task })).status).toBe('complete');
    const authors = project.git('log', '--format=%an', `${tip}..main`).trim().split('\n');
    expect(authors).toHaveLength(1);
    const [winner, loser] = authors[0] === 'Admin' ? [admin, other] : [other, admin];
    expect(authors).toEqual([winner.member.name]);
    await sees(dialog(loser.page), `already accepted by ${winner.member.name}`);
    await dashboard.open(`/tasks/${task}`);
    await sees(admin.page, `Accepted by ${winner.member.name}`);
    await dashboard.photograph('accepted-by');
  });

  it('lets an admin change the project settings, which the others read', async () => {
    for (const { page } of [admin, other]) {
      await dashboard.open('/settings', page);
      await page.getByRole('link', { name: 'Project', exact: true }).click();
    }
    await field(admin.page, 'Review mode').selectOption('separate');
    await sees(other.page, 'Saved by Admin');
    expect(await field(other.page, 'Review mode').inputValue()).toBe('separate');
    expect(await field(other.page, 'Review mode').isDisabled()).toBe(true);
    await dashboard.audit('project-settings');
    await field(admin.page, 'Review mode').selectOption({ label: 'As in lazy.toml (off)' });
    await expect.poll(() => field(other.page, 'Review mode').inputValue()).toBe('');
  });

  it('passes nothing that a browser keeps from one member to the next', async () => {
    const { page } = admin;
    const goal = (on: Page) => field(on, 'Goal');
    await dashboard.open('/tasks/new');
    await goal(page).fill('A plan of my own');

    const second = await page.context().newPage();
    // The first tab reconnects with the new cookie, and has to start afresh.
    const reloaded = page.waitForEvent('load');
    await second.goto(await other.member.link('/tasks/new'));
    expect(await goal(second).inputValue()).toBe('');
    await reloaded;
    expect(await goal(page).inputValue()).toBe('');

    await second.goto(await admin.member.link('/tasks/new'));
    expect(await goal(second).inputValue()).toBe('A plan of my own');
  });
});
