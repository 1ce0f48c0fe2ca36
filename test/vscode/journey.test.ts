import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { callsLazyAgent, commits, says } from './support/agent-steps';
import { suiteWorkbench } from './support/suite-workbench';

/** By its place, since its title names the task. */
const UNDER_REVIEW = 1;

const GOAL = 'Give a discount';
const PROMPT = 'Take a tenth off each order.';
const COMMENT = 'Name this number.';
const QUESTION = 'Why before the shipping?';
const ANSWER = 'Because the carrier charges us in full.';
const FEEDBACK = 'Leave the old test alone.';

const cart = (header: string, discount: string) => `${header}def total(lines):
    amount = sum(lines)
${discount}    return amount + 5
`;
const DISCOUNT = '    amount = amount * 0.9\n';
const HEADER = '# Orders get a tenth off.\n# Shipping does not.\n\n';
const TEST = 'assert total([10]) == 15\n';

/**
 * Its second turn pushes the discount down three lines, and raises a question that blocks an accept.
 * `lazy-agent` too has to run with no Node on PATH.
 */
const AGENT = `if [ "$LAZY_TURN_KIND" = ask ]; then
  ${says(ANSWER)}
elif [ "$turn" = 1 ]; then
  ${commits('Give a discount', { 'cart.py': cart('', DISCOUNT), 'tests/totals.py': 'assert True\n' })}
  ${callsLazyAgent('lazy_justify_protected', { file: 'tests/totals.py', reason: 'The old total no longer holds.' })}
else
  ${commits('Explain the discount', { 'cart.py': cart(HEADER, DISCOUNT) })}
  ${callsLazyAgent('lazy_raise', { blocking: true, content: 'Do gift cards count?', options: ['Leave gift cards out'] })}
fi`;

describeIf('vscode', 'the installed .vsix, with no Node on PATH', () => {
  const code = suiteWorkbench({
    vsix: true,
    allBuiltIns: true,
    agent: AGENT,
    repository: { files: { 'cart.py': cart('', ''), 'tests/totals.py': TEST } },
    config: { permissions: { protected: ['tests/**'] } },
  });

  // Nothing here but the window talks to the daemon until the work has landed.
  it(
    'takes a task from its goal to its accept, by clicks and keys',
    { timeout: 900_000 },
    async () => {
      await createTask();
      await openDiff();
      await commentAndAsk();
      await rejectProtectedFile();
      await unblock();
      await seeThreadFollow();
      await acceptAfterRefusal();

      const { project } = code;
      expect(project.git('log', '--format=%s').split('\n')).toEqual([
        expect.stringContaining(GOAL),
        'First commit',
      ]);
      expect(readFileSync(join(project.root, 'cart.py'), 'utf8')).toBe(cart(HEADER, DISCOUNT));
      expect(readFileSync(join(project.root, 'tests/totals.py'), 'utf8')).toBe(TEST);

      const [task] = await project.lazy('list', '--all');
      expect(project.prompt(task, 1)).toContain(PROMPT);
      expect(project.prompt(task, 2)).toContain(QUESTION);
      expect(project.prompt(task, 3)).toContain(COMMENT);
      expect(project.prompt(task, 3)).toContain(FEEDBACK);
    },
  );

  async function createTask() {
    await code.openSidebar();
    await code.button(code.view('Tasks').locator('.welcome-view'), 'New Task').click();
    await code.answer('What is the goal', GOAL);
    await writeInTab(GOAL, PROMPT);
    await code.pick('Start Now');
  }

  async function openDiff() {
    await code.clickFor(code.row('Review Queue', GOAL), fileRow('cart.py'));
    await code.clickFor(fileRow('cart.py'), code.diffLine('amount * 0.9'));
  }

  async function commentAndAsk() {
    const box = await code.startComment('amount * 0.9');
    await code.page.keyboard.type(COMMENT);
    await code.button(box, 'Add Comment').click();
    const thread = code.thread(COMMENT).filter({ has: code.page.locator('.review-comment') });
    await expect.poll(() => lineAbove(thread)).toBe('3');

    await thread.locator('.review-thread-reply-button').click();
    await thread.locator('.comment-form .monaco-editor.focused').waitFor();
    await code.page.keyboard.type(QUESTION);
    await code.button(thread, 'Ask Agent').click();
    await thread.locator('.review-comment', { hasText: ANSWER }).waitFor();
    await thread
      .locator('.review-comment', { hasText: QUESTION })
      .getByText(/answered/i)
      .waitFor();
  }

  async function rejectProtectedFile() {
    const annotation = code.thread('The old total no longer holds.');
    await code.clickFor(fileRow('totals.py'), annotation);
    await code.button(annotation, 'Reject').click();
    await code.row(UNDER_REVIEW, 'Unblock to restore 1 rejected file').waitFor();
  }

  async function unblock() {
    await code.clickAction(code.view(UNDER_REVIEW).locator('.pane-header'), 'Unblock');
    await writeInTab('Feedback for', FEEDBACK);
    await code.row(UNDER_REVIEW, 'Do gift cards count?').waitFor();
    await code.row('Review Queue', GOAL).waitFor();
    await fileRow('totals.py').waitFor({ state: 'detached' });
  }

  async function seeThreadFollow() {
    await code.clickFor(fileRow('cart.py'), code.diffLine('Orders get a tenth off'));
    await expect.poll(() => lineAbove(code.thread(COMMENT))).toBe('6');
  }

  async function acceptAfterRefusal() {
    const accept = () =>
      code.clickAction(code.view(UNDER_REVIEW).locator('.pane-header'), 'Accept');
    await accept();
    const refusal = code.notification('Do gift cards count?');
    await refusal.locator('.codicon-error').waitFor();
    expect(code.project.git('log', '--format=%s')).toBe('First commit');

    await code.button(refusal, /Decide/).click();
    await code.pick('Leave gift cards out');
    await code.row(UNDER_REVIEW, 'Ready to accept').waitFor();

    await accept();
    await code.quickInput.getByText(/^Accept \S+ at [0-9a-f]{7} into main$/).waitFor();
    await code.pick('Accept');
    await code.notification(/Accepted \S+ [0-9a-f]{7} on main/).waitFor();
    await code.row('Review Queue', GOAL).waitFor({ state: 'detached' });
  }

  async function writeInTab(title: string, text: string) {
    await code.tab(title).and(code.page.locator('.active')).waitFor();
    await code.page
      .locator('.editor-instance .monaco-editor.focused[data-uri^="lazy-draft:"]')
      .waitFor();
    await code.page.keyboard.type(text);
    await code.page.keyboard.press('ControlOrMeta+Enter');
  }

  /** The last, as a protected file is among the gates too. */
  function fileRow(name: string) {
    return code.view(UNDER_REVIEW).locator('.monaco-list-row', { hasText: name }).last();
  }

  /** The number in the gutter of the line that a thread hangs from. */
  async function lineAbove(thread: Locator) {
    const top = (await thread.boundingBox())?.y ?? 0;
    const numbers = await code
      .diffSide('modified')
      .locator('.line-numbers')
      .evaluateAll((all) =>
        all.map((it) => ({ text: it.textContent, y: it.getBoundingClientRect().y })),
      );
    return numbers.filter(({ y }) => y < top).sort((one, other) => other.y - one.y)[0]?.text;
  }
});
