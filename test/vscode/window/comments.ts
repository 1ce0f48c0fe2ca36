import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { takeOver } from '../support/take-over';
import type { Workbench } from '../support/workbench';

const LOGIN = `export function login(user) {
  const session = open(user);
  remember(session);
  return session;
}
`;

const AGENT = `
if [ "$LAZY_TURN_KIND" = ask ]; then
  printf 'A session that never ends '; await_file finish; echo 'is a **risk**.'; exit
fi
if [ $turn = 1 ]; then
  sed -i 's/remember(session)/expire(session, HOUR)/; s/open(user)/begin(user)/' login.js
  echo 'check(expires);' > login.test.js; rm old.test.js; commit 'Expire sessions'
  lazy-agent call lazy_justify_protected '{"file": "login.test.js", "reason": "Sessions now expire."}' > /dev/null
  printf 'Sessions end after an hour.\\n\\nNothing else has changed.\\n'
else
  sed -i '1i // Signs a user in.\\n' login.js; sed -i 's/HOUR/DAY/' login.js; commit 'Allow a day'
  echo 'Now a day.'
fi`;

export function commentsTests(code: Workbench) {
  let task: { id: string };
  takeOver(code, {
    agent: AGENT,
    config: { permissions: { protected: ['*.test.js'] } },
    repository: {
      files: { 'login.js': LOGIN, 'login.test.js': 'check(remembers);\n', 'old.test.js': 'x;\n' },
    },
    async prepare({ project }) {
      task = await project.work('fix');
    },
  });

  const threads = () => code.project.lazy('threads', 'fix');
  const press = (within: Locator, name: string) => code.button(within, name).click();
  const typedIn = async (thread: Locator) =>
    (await thread.locator('.view-lines').last().innerText()).replaceAll('\u00a0', ' ');
  const fileRow = (name: string) =>
    code.view(1).locator('.monaco-list-row:has(.monaco-checkbox)', { hasText: name });
  const panelRows = () => code.page.locator('.comments-panel .comment-thread-container');

  async function openFile(name: string) {
    await fileRow(name).click();
    await code.page.locator('.tab.active', { hasText: name }).waitFor();
  }

  async function write(line: string, text: string, side?: 'original') {
    await code.startComment(line, side);
    await code.page.keyboard.type(text);
    return code.page.locator('.review-widget', { hasText: text }).first();
  }

  async function startReply(thread: Locator, text: string) {
    await thread.locator('.review-thread-reply-button').click();
    await code.page.keyboard.type(text);
  }

  it('adds a comment on either side, labelled with its delivery', async () => {
    await code.clickFor(code.row('Tasks', 'Do fix'), code.row(1, 'Do fix'));
    await code.collapseView('Review Queue');
    await code.collapseView('Tasks');
    await openFile('login.js');
    await press(await write('expire(session', 'Make it a day.'), 'Add Comment');
    await code.thread('Pending, goes with the next unblock').waitFor();
    const box = await write('remember(session', 'Who remembers now?', 'original');
    await code.button(box, 'Add Comment').click({ trial: true });
    await code.page.keyboard.press('Control+Enter');

    await expect.poll(threads).toMatchObject([
      { side: 'new', line: 3, messages: [{ body: 'Make it a day.', state: 'pending' }] },
      { side: 'old', line: 3, original: { snippet: '  remember(session);' } },
    ]);
    await expect.poll(() => code.page.locator('.review-widget').count()).toBe(2);
  });

  it('streams an answer in, and shows a comment from the CLI, around a reply being typed', async () => {
    await press(await write('begin(user)', 'Why expire?'), 'Ask Agent');
    const thread = code.thread('Why expire?');
    await expect.poll(() => thread.innerText()).toMatch(/Writing…[^]*A session that never ends/);
    await startReply(thread, 'Half a ');
    await code.screenshotThemes('comments-stream');
    code.project.release(task, 'finish');
    const [, , asked] = await threads();
    await code.project.text('comment', 'fix', '--reply', `${asked.id}`, '-m', 'From the terminal.');
    await expect.poll(() => thread.innerText()).toMatch(/From the terminal/);
    await expect.poll(() => thread.innerText()).toMatch(/Answered in turn[^]*ends is a risk/);
    await code.page.keyboard.type('reply');

    await expect.poll(() => typedIn(thread)).toBe('Half a reply');
  });

  it('keeps a half-typed reply while another file is in front', async () => {
    await openFile('login.test.js');
    await openFile('login.js');
    const thread = code.thread('Why expire?');
    await expect.poll(() => typedIn(thread)).toBe('Half a reply');
    await press(thread, 'Add Comment');
    await expect.poll(async () => (await threads())[2].messages.at(-1).body).toBe('Half a reply');
  });

  it('edits a comment, and keeps an edit that is refused in its box', async () => {
    const thread = code.thread('Who remembers');
    const edit = async (text: string) => {
      await code.clickAction(thread.locator('.review-comment'), 'Edit');
      await thread.locator('.edit-container .monaco-editor.focused').waitFor();
      await code.page.keyboard.type(text);
    };
    await edit(' Anyone?');
    await press(thread, 'Save');
    await expect.poll(() => thread.innerText()).toMatch(/edited[^]*now\? Anyone\?/);

    await edit(' Late.');
    const [, { messages }] = await threads();
    await code.project.text('threads', 'fix', '--withdraw', `${messages[0].id}`);
    await press(thread, 'Save');
    await code.notification('has been withdrawn').waitFor();
    await expect
      .poll(() => thread.locator('.edit-container .view-lines').innerText())
      .toMatch(/Anyone\?.Late\./);
    await press(thread, 'Cancel');
    await thread.waitFor({ state: 'hidden' });
    await code.clickAction(code.notification('has been withdrawn'), 'Clear Notification');
  });

  it('shows the reason for a protected change, and takes a decision there or in the title', async () => {
    const decisions = async () =>
      (await code.project.lazy('protected', 'fix')).files.map(
        (file: { decision: string | null }) => file.decision,
      );
    await openFile('login.test.js');
    await code.thread('Needs your decision').waitFor();
    await code.screenshotThemes('comments-protected');
    await press(code.thread('Sessions now expire.'), 'Approve');
    await code.thread('Protected file changed · Approved').waitFor();
    await openFile('old.test.js');
    await code.thread('The agent gave no reason').waitFor();
    await code.editorAction('Reject Protected File').click();
    await code.thread('Protected file deleted · Rejected').waitFor();
    expect(await decisions()).toEqual(['approved', 'rejected']);

    await code.clickAction(fileRow('old.test.js'), 'Approve Protected File');
    await expect.poll(decisions).toEqual(['approved', 'approved']);
  });

  it('comments on a range in the multi-file diff, and unblocks with it', async () => {
    await code.palette('lazy: Open Changes');
    await code.page.locator('.multiDiffEntry .review-widget', { hasText: 'Why expire?' }).waitFor();
    await code.screenshotThemes('comments-multi');
    await code.palette('Comments: Collapse All Comments');
    await code.diffLine('return session').click();
    await code.page.keyboard.press('Shift+ArrowDown');
    await press(await write('return session', 'Keep this ending.'), 'Unblock');

    await expect
      .poll(async () => (await threads())[3])
      .toMatchObject({
        original: { line: 4, endLine: 5 },
        line: 6,
        messages: [{ state: 'delivered' }],
      });
    await code.project.settled('fix');
  });

  it('lists each thread once in the Comments panel, where a click opens its diff', async () => {
    await code.palette('View: Close All Editors');
    await code.palette('Comments: Focus on Comments View');
    await expect
      .poll(() => panelRows().allInnerTexts())
      .toEqual([
        expect.stringMatching(/Why expire\?[^]*Ln 4/),
        expect.stringMatching(/Outdated\.\s+Make it a day[^]*Ln 5/),
        expect.stringMatching(/Keep this ending[^]*Ln 6-7/),
        expect.stringMatching(/Who remembers/),
      ]);
    await panelRows().filter({ hasText: 'Outdated' }).click();

    await code.diffLine('expire(session, DAY)').waitFor();
    await code.diffSide('modified').locator('.review-widget', { hasText: 'HOUR' }).waitFor();
    await expect.poll(() => code.page.locator('.tabs-container .tab').count()).toBe(1);
    expect(await panelRows().count()).toBe(4);
    await code.row(1, 'Ready to accept').waitFor();
    await code.screenshotThemes('comments-panel');
    await code.palette('View: Toggle Panel Visibility');
  });

  it('keeps a comment that cannot be sent in its box, and sends it once later', async () => {
    await code.diffLine('expire(session, DAY)').click();
    await code.page.keyboard.press('ControlOrMeta+Home');
    const thread = await write('Signs a user in', 'Say how.');
    await code.project.text('daemon', 'stop');
    const down = code.row(1, 'Not connected');
    await down.waitFor();
    await press(thread, 'Add Comment');
    await code
      .notification(/daemon/)
      .locator('.codicon-error')
      .waitFor();
    await code.screenshot('comments-unsent');
    expect(await typedIn(thread)).toBe('Say how.');

    await down.click();
    await fileRow('login.js').waitFor();
    await press(thread, 'Add Comment');
    await code.page.locator('.review-comment', { hasText: 'Say how.' }).waitFor();
    expect((await threads()).slice(4)).toMatchObject([
      { line: 1, messages: [{ body: 'Say how.' }] },
    ]);
  });

  it('offers back the words of a comment whose tab is closed', async () => {
    await code.palette('Notifications: Clear All Notifications');
    await write('export function', 'Not finished');
    await code.palette('View: Close All Editors');
    await press(code.notification('had not been sent'), 'Show the Text');

    await expect
      .poll(() => code.page.locator('.editor-instance .view-lines').innerText())
      .toMatch(/^Not.finished$/);
    await code.palette('View: Revert and Close Editor');
  });

  it('shows what is on no line in the conversation', async () => {
    await code.project.text('comment', 'fix', '-m', 'Mind the tabs.');
    await code.project.text('comment', 'fix', '--quote', 'Now a day', '-m', 'Sure?');
    await code.contextMenu(code.row(1, 'Do fix'), 'Show Conversation');

    await expect.poll(() => code.thread('Mind the tabs.').innerText()).toContain('Queued');
    await code.thread('Sure?').waitFor();
    await code.screenshotThemes('comments-conversation');
  });
}
