import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { Environment } from '../../runner/environment';
import type { Accept } from '../../store/accept-table';
import type { CheckFailure, CheckOutcome } from '../../store/check-table';
import { describeEnd, runScript, succeeded } from '../../turns/script';
import { checkFailed } from './check-failure';
import { CheckOutput } from './check-output';
import { type CheckCollaborators, type CheckContext, inCheckRoom } from './check-room';

/** Refuses unless `automation.accept_check`, if there is one, passes on the commit. */
export async function requireCheckPasses(
  collaborators: CheckCollaborators,
  { id: accept, head }: Pick<Accept, 'id' | 'head'>,
  context: CheckContext,
): Promise<void> {
  const { store } = collaborators;
  const { task, commit: squash } = context;
  const { setup, accept_check: command } = context.config.automation;
  // One that a crash cut short would otherwise go on saying that the accept can be taken out.
  store.checks.forgetRunning(task.id);
  if (command === undefined) return;

  const id = store.checks.begin({ task: task.id, accept, command, head, squash });
  let outcome: CheckOutcome;
  try {
    outcome = await inCheckRoom(collaborators, context, async (environment) => {
      const prepared =
        setup === undefined ? null : await runStage(environment, 'setup', setup, context);
      return prepared?.failure ? prepared : runStage(environment, 'accept_check', command, context);
    });
  } catch (error) {
    store.checks.forgetRunning(task.id);
    throw error;
  }
  store.checks.end(id, task.id, outcome);
  const { failure, output } = outcome;
  if (failure !== null) throw Refusal.from(checkFailed(task, failure, output));
}

async function runStage(
  environment: Environment,
  stage: CheckFailure['stage'],
  command: string,
  { task, config, progress, signal }: CheckContext,
): Promise<CheckOutcome> {
  const seconds = config.automation[`${stage}_timeout`];
  const message = `Running automation.${stage} for ${task.code}: ${oneLine(command)}`;
  progress({ kind: 'step', step: stage, message });
  const printed = new CheckOutput(progress);
  const end = await runScript(
    environment,
    // One pipe for both streams, so that the output reads as it would in a terminal.
    { command: ['sh', '-c', 'exec sh -c "$1" 2>&1', 'sh', command], env: { LAZY_TASK: task.code } },
    { timeoutMs: seconds * 1000, signal, onOutput: (text) => printed.add(text) },
  );
  const output = printed.finish();
  if (succeeded(end)) return { failure: null, output };

  const { kind } = end.exit;
  if (kind === 'environment_lost') {
    throw new Refusal('check_interrupted', `The check of ${task.code} ${describeEnd(end)}.`, {
      next: 'That says nothing about the work, so accept it again.',
      command: `lazy accept ${task.code}`,
    });
  }
  const cause = kind === 'timed_out' || kind === 'out_of_memory' ? kind : 'failed';
  const ending = kind === 'timed_out' ? `timed out after ${seconds} s` : describeEnd(end);
  return { failure: { stage, cause, ending }, output };
}
