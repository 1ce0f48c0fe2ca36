// Stands in for the person at the window. This runs in the extension host.
import assert from 'node:assert/strict';
import {
  commands,
  type InputBoxOptions,
  type MessageItem,
  type Progress,
  type ProgressOptions,
  type QuickPickItem,
  type QuickPickOptions,
  Range,
  window,
  workspace,
  WorkspaceEdit,
} from 'vscode';
import { intercept, onTestEnd, until } from './fixture';

/** A RegExp picks a row by its label, and several tick rows. A string is typed. Null is Escape. */
type Answer = RegExp | RegExp[] | string | null;

interface Question {
  /** Its title, placeholder and prompt. */
  text: string;
  rows: QuickPickItem[];
  value?: string | undefined;
  isSecret?: boolean | undefined;
}

interface Notice {
  level: string;
  text: string;
  buttons: string[];
  press(title: RegExp): void;
}

export type Person = ReturnType<typeof person>;

/** Answers questions from a script and keeps notifications, until the test ends. */
export function person() {
  const script: Answer[] = [];
  const asked: Question[] = [];
  const unread: Notice[] = [];
  const steps: string[] = [];
  const surprises: string[] = [];
  const surprise = (what: string) => void surprises.push(what);
  const next = (question: Question) => {
    asked.push(question);
    return script.length > 0 ? script.shift() : surprise(`Unanswered: ${question.text}`);
  };

  intercept(
    window,
    'showQuickPick',
    async (items: (string | QuickPickItem)[], options: QuickPickOptions = {}) => {
      const rows = items.map((item) => (typeof item === 'string' ? { label: item } : item));
      const answer = next({ text: [options.title, options.placeHolder].join(' '), rows });
      const find = (wanted: RegExp) =>
        items[rows.findIndex(({ label }) => wanted.test(label))] ??
        surprise(`No ${wanted} in ${rows.map(({ label }) => label).join(', ')}`);
      if (typeof answer === 'string') return surprise(`Cannot type ${answer} into a list`);
      return Array.isArray(answer) ? answer.map(find) : answer ? find(answer) : undefined;
    },
  );
  intercept(window, 'showInputBox', async (options: InputBoxOptions) => {
    const { title, prompt, value, password: isSecret } = options;
    const answer = next({ text: [title, prompt].join(' '), rows: [], value, isSecret });
    if (typeof answer !== 'string') return answer ? surprise(`No list in ${title}`) : undefined;
    const fault = await options.validateInput?.(answer);
    return fault ? surprise(`${answer}: ${JSON.stringify(fault)}`) : answer;
  });
  for (const level of ['Information', 'Warning', 'Error'] as const) {
    intercept(window, `show${level}Message`, (text: string, ...rest: (string | MessageItem)[]) => {
      const items = rest.filter((item) => typeof item === 'string' || 'title' in item);
      const buttons = items.map((item) => (typeof item === 'string' ? item : item.title));
      return new Promise((resolve) => {
        const press = (title: RegExp) => {
          const index = buttons.findIndex((button) => title.test(button));
          assert.notEqual(index, -1, `No ${title} among ${buttons.join(', ')} of: ${text}`);
          resolve(items[index]);
        };
        unread.push({ level, text, buttons, press });
      });
    });
  }
  type Steps = Progress<{ message?: string }>;
  intercept(window, 'withProgress', ({ title }: ProgressOptions, work: (to: Steps) => unknown) =>
    work({ report: ({ message }) => steps.push(`${title}: ${message}`) }),
  );

  const state = () =>
    [...surprises, ...unread.map(({ level, text }) => `${level}: ${text}`)].join('\n');
  const failure = (what: string) => new Error(`${what}\nOn screen:\n${state()}`);
  const draft = () => window.activeTextEditor!.document;
  // Failing a hook would skip the rest of the spec.
  onTestEnd(() => surprises.length > 0 && console.log(`Surprises:\n${state()}`));

  return {
    asked,
    steps,
    will: (...answers: Answer[]) => void script.push(...answers),

    /** Runs a command to its end, and fails if its questions were not these. */
    async runs(command: string, argument?: unknown, ...answers: Answer[]) {
      script.push(...answers);
      await commands.executeCommand(command, argument);
      if (surprises.length + script.length > 0) throw failure(`${command} left ${script.join()}`);
    },

    /** The next notification that says this. */
    sees: (text: RegExp) =>
      until(() => {
        const index = unread.findIndex((notice) => text.test(notice.text));
        if (index === -1) throw failure('');
        return unread.splice(index, 1)[0];
      }, String(text)),

    /** The text of the draft on screen, once its tab has this title. */
    async seesDraft(title: RegExp) {
      await until(() => {
        if (draft().uri.scheme === 'lazy-draft' && title.test(draft().uri.path)) return true;
        throw failure(draft().uri.toString());
      }, String(title));
      return draft().getText();
    },

    /** Adds to the end of the draft on screen. */
    async types(text: string) {
      assert.equal(draft().uri.scheme, 'lazy-draft', state());
      const end = draft().positionAt(draft().getText().length);
      const edit = new WorkspaceEdit();
      edit.replace(draft().uri, new Range(end, end), text);
      assert.ok(await workspace.applyEdit(edit));
    },

    async submits(text: string, ...answers: Answer[]) {
      if (text !== '') await this.types(text);
      await this.runs('lazy.submitDraft', undefined, ...answers);
    },
  };
}
