import { type TerminalOptions, ThemeColor, ThemeIcon, window } from 'vscode';
import type { Problem } from '../../shared/refusal';
import type { Subject } from '../commands/task-command';
import { perform } from '../ui/perform';

const OPEN = 'Open Terminal';
const CAUTION =
  'It is not sandboxed: it runs on this machine, as you, among files that the agent wrote.';

/** A plain terminal in the worktree of a task that has no container. Null if the person declines. */
export async function hostTerminal(
  { project, task }: Subject,
  why: Problem,
): Promise<TerminalOptions | null> {
  const question = `Open a terminal in the worktree of ${task}?`;
  const detail = `${why.message}\n\n${CAUTION}`;
  if (!(await window.showWarningMessage(question, { modal: true, detail }, OPEN))) return null;
  const { worktree } = await perform(project, `Opening ${task}`, 'lazy/tasks/worktree', { task });
  return {
    // VS Code adds the folder's name, which is the task's code.
    name: 'Not sandboxed',
    cwd: worktree,
    env: { LAZY_TASK: task },
    iconPath: new ThemeIcon('warning'),
    color: new ThemeColor('terminal.ansiYellow'),
  };
}
