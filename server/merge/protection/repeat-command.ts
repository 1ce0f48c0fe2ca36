import type { Input } from '../../../shared/protocol/methods';
import { shellQuote } from '../../../shared/shell-quote';

/** The command that makes the same accept from a terminal. */
export function acceptCommand(
  tasks: readonly string[],
  params: Omit<Input<'lazy/merge/accept'>, 'task'>,
): string {
  return commandLine('accept', [
    ...tasks,
    ...valued('--head', params.head),
    // The flag would add it to a message that has it already.
    ...(params.appendReason === false ? [] : valued('--reason', params.reason)),
    ...valued('--commit-message', params.commitMessage),
    ...(params.approveFiles ?? []).flatMap((file) => ['--approve-file', file]),
    params.allowReviewIssues && '--allow-review-issues',
    params.allowQueuedComments && '--allow-queued-comments',
    params.allowCiIssues && '--allow-ci-issues',
  ]);
}

/** The same for a revert. */
export function revertCommand(task: string, params: Input<'lazy/tasks/revert'>): string {
  return commandLine('revert', [
    task,
    ...valued('--reason', params.reason),
    params.reopen && '--reopen',
    params.resolve && '--resolve',
  ]);
}

function valued(flag: string, value: string | undefined): string[] {
  return value?.trim() ? [flag, value] : [];
}

function commandLine(verb: string, words: readonly (string | false | undefined)[]): string {
  const given = words.filter((word) => typeof word === 'string');
  return ['lazy', verb, ...given.map(shellQuote)].join(' ');
}
