import type { TaskId } from '../../shared/ids';
import { type Problem, problemOf } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import type { JobRun } from '../jobs/queue';
import { runHook } from './automation';
import type { OutputLogs } from './output-log';
import { progressTo } from './turn-context';
import { openWorkplace, type WorkplaceCollaborators } from './workplace';

export interface PostTurnCollaborators extends WorkplaceCollaborators {
  configFile: ConfigFile;
  outputLogs: OutputLogs;
}

/** Runs the project's check, if it has one, and says why it failed. Throws if the job is aborted. */
export async function runPostTurn(
  collaborators: PostTurnCollaborators,
  id: TaskId,
  run: JobRun,
): Promise<Problem | null> {
  const { store, configFile, outputLogs } = collaborators;
  const command = configFile.read().config.automation.post_turn;
  if (command === undefined) return null;
  const task = store.tasks.get(id);
  const output = outputLogs.writer(id);
  const record = (failure: string | null): void => {
    const { head } = store.tasks.get(id);
    if (head !== null) store.postTurns.put(id, { head, failure });
  };
  try {
    const plan = { config: configFile.require() };
    const context = { task, plan, output, signal: run.signal, progress: progressTo(run, output) };
    const workplace = await openWorkplace(collaborators, context);
    await runHook(store, 'post_turn', command, context, workplace).finally(() =>
      workplace.release(),
    );
    record(null);
    return null;
  } catch (error) {
    run.signal.throwIfAborted();
    const problem = problemOf(error);
    if (!problem.code.startsWith('post_turn_')) return problem;
    record(problem.message);
    const params = { task: task.code, message: `The project's check fails. ${problem.message}` };
    return {
      ...problem,
      remedy: {
        next: 'Have the agent put it right, or correct automation.post_turn in lazy.toml.',
        command: `lazy unblock ${task.code}`,
        action: { title: 'Send it to the agent', method: 'lazy/turns/unblock', params },
      },
    };
  } finally {
    output.close();
  }
}
