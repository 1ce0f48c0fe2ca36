import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import type { Task } from '../../store/task-table';
import { findTaskTo } from '../../tasks/find-task';
import { fill } from '../../turns/compose-prompt';
import { requestSync } from '../sync/request-sync';
import failedPrompt from './prompts/failed.md?raw';

type Collaborators = Parameters<typeof requestSync>[0] & { configFile: ConfigFile };

/** Syncs the task, without which its agent could not reproduce the failure, and unblocks it. */
export async function sendCheckFailure(
  collaborators: Collaborators,
  params: { task: string },
  call: Call,
): Promise<Task> {
  const { store, configFile } = collaborators;
  const { id, code, target } = findTaskTo(store, 'unblock', params.task);
  const check = store.checks.lastEnded(id);
  if (!check?.failure) {
    const standing = check === null ? 'has not been checked' : 'passed its last check';
    const remedy =
      configFile.read().config.automation.accept_check === undefined
        ? { next: 'This project has no check. Set automation.accept_check in lazy.toml.' }
        : { next: 'The check runs when the task is accepted.', command: `lazy accept ${code}` };
    const message = `${code} ${standing}, so there is nothing to send.`;
    throw new Refusal('no_failed_check', message, remedy);
  }
  const { stage, ending } = check.failure;
  const command = stage === 'setup' ? configFile.require().automation.setup : check.command;
  const message = fill(failedPrompt, {
    ...{ target, ending },
    command: asCodeBlock(command ?? 'automation.setup'),
    output: asCodeBlock(check.output || '(nothing)'),
  });

  return (await requestSync(collaborators, { task: code, message }, call)).task;
}

/** By indenting, since no line of the text can end such a block. */
function asCodeBlock(text: string): string {
  return text.replace(/^/gm, '    ');
}
