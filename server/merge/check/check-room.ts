import { mkdir } from 'node:fs/promises';
import type { CommitId } from '../../../shared/ids';
import type { Config } from '../../config/schema';
import type { Repository } from '../../git/repository';
import type { ProjectLayout } from '../../home/layout';
import type { Log } from '../../home/log';
import type { JobRun } from '../../jobs/queue';
import type { Environment } from '../../runner/environment';
import type { Environments } from '../../runner/environments';
import type { LaunchSpec, Runner } from '../../runner/runner';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { showHead } from '../../turns/git-view';
import { checkoutFor } from './leftovers';

export interface CheckCollaborators {
  store: Store;
  repository: Repository;
  layout: ProjectLayout;
  checks: Environments;
  runnerFor: (config: Config) => Runner;
  /** The supervisor's bundle. */
  supervisor: string;
  log: Log;
}

export interface CheckContext extends Pick<JobRun, 'progress' | 'signal'> {
  task: Task;
  commit: CommitId;
  config: Config;
}

/**
 * Runs `work` in a new environment around a new checkout of the commit, and removes both. No turn
 * token is issued for it, so neither a model nor lazy's tools answer there.
 */
export async function inCheckRoom<T>(
  collaborators: CheckCollaborators,
  { task, commit, config, progress, signal }: CheckContext,
  work: (environment: Environment) => Promise<T>,
): Promise<T> {
  const { store, layout, checks, runnerFor, supervisor, log } = collaborators;
  const checkout = checkoutFor(collaborators, task);
  const isOnHost = config.runner.type === 'host';
  const step = (name: string, message: string): void =>
    progress({ kind: 'step', step: name, message });

  async function spec(): Promise<LaunchSpec> {
    if (!isOnHost) step('container', 'Starting the container');
    const { cache } = layout;
    await mkdir(cache, { recursive: true });
    return {
      ...{ project: layout.id, task: task.id, purpose: 'check', cache, supervisor },
      worktree: checkout.path,
      home: checkout.home,
      hideFromGit: (path) => checkout.hideFromGit(path),
      gitMounts: isOnHost ? [] : await checkout.gitMounts(),
    };
  }

  const runner = await runnerFor(config).prepare(progress, signal);
  try {
    // An environment whose removal failed could still be writing to the folder.
    await checks.destroy(task.id);
    step('checkout', `Checking out ${task.target} with ${task.code} merged in`);
    await checkout.create(commit, config.worktree.include, progress);
    if (!isOnHost) store.facts.set('engine_in_use', config.runner.type);
    const { network } = config.runner;
    const request = { task: task.id, runner, network, idleTimeoutMs: 0, spec, signal };
    const { environment } = await checks.acquire(request);
    await showHead({ environment, workspace: checkout }, commit, signal);
    return await work(environment);
  } finally {
    try {
      await checks.destroy(task.id);
      await checkout.remove();
    } catch (error) {
      // The verdict stands. The task's next check tries again, and so does the next daemon.
      log.error(`The check of ${task.code} was not cleaned up`, error);
    }
  }
}
