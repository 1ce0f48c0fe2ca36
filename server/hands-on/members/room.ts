import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { TaskId } from '../../../shared/ids';
import type { Environment } from '../../runner/environment';
import type { Environments } from '../../runner/environments';
import { showHead } from '../../turns/git-view';
import { launchSpec } from '../../turns/launch-spec';
import type { PlaceContext } from '../../turns/turn-context';
import { ensureWorktree, type WorkplaceCollaborators } from '../../turns/workplace';
import { removeFolder } from '../../workspace/folder';
import { homesOf, memberFolder } from './homes';

export interface RoomCollaborators extends WorkplaceCollaborators {
  /** Kept apart from the agents' environments, so no variable or service link reaches one. */
  memberRooms: Environments;
}

/** Stops the agent's container, and starts a member's. The caller holds the task's lane. */
export async function openRoom(
  collaborators: RoomCollaborators,
  context: PlaceContext,
): Promise<Environment> {
  const { store, layout, environments, memberRooms, workspaceOf, runnerFor } = collaborators;
  const { task, progress, signal } = context;
  const { config } = context.plan;
  const workspace = workspaceOf(task);
  const runner = await runnerFor(config).prepare(progress, signal);
  await environments.destroy(task.id);
  await discardRoom(collaborators, task.id);
  const { filled } = await ensureWorktree(collaborators, task, config, progress);
  await filled;

  if (config.runner.type !== 'host') store.facts.set('engine_in_use', config.runner.type);
  const { member: home } = homesOf(layout, task.id);
  // The shared package cache is one that every agent writes to.
  const cache = join(memberFolder(layout, task.id), 'cache');
  await Promise.all([home, cache].map((folder) => mkdir(folder, { recursive: true })));
  const { environment } = await memberRooms.acquire({
    task: task.id,
    runner,
    // An open network is one that the agents are on.
    network: config.runner.network === 'none' ? 'none' : 'proxied',
    idleTimeoutMs: 0,
    signal,
    async spec() {
      const spec = await launchSpec(collaborators, context, {
        purpose: 'member',
        worktree: workspace.path,
        gitMounts: () => workspace.gitMounts('member'),
        hideFromGit: (path) => workspace.hideFromGit(path),
      });
      return { ...spec, home, cache };
    },
  });
  await showHead({ environment, workspace }, await workspace.branchHead(), signal);
  return environment;
}

export async function discardRoom(
  { layout, memberRooms }: Pick<RoomCollaborators, 'layout' | 'memberRooms'>,
  task: TaskId,
): Promise<void> {
  await memberRooms.destroy(task);
  await removeFolder(memberFolder(layout, task));
}
