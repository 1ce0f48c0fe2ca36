import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { TaskId } from '../../shared/ids';
import type { ProjectLayout } from '../home/layout';
import type { Environment } from '../runner/environment';
import type { LaunchSpec, Mount } from '../runner/runner';
import type { PlaceContext, Workplace } from './turn-context';

const ATTACHMENTS = '/lazy/attachments';

interface Ground extends Pick<
  LaunchSpec,
  'purpose' | 'worktree' | 'hideFromGit' | 'whileWriterPaused'
> {
  /** Not called for the host runner, which mounts nothing. */
  gitMounts: () => Promise<Mount[]>;
}

/** Makes the folders that an environment mounts. Writers and readers share the agent's home. */
export async function launchSpec(
  { layout, supervisor }: { layout: ProjectLayout; supervisor: string },
  { task, plan, progress }: PlaceContext,
  { gitMounts, ...ground }: Ground,
): Promise<LaunchSpec> {
  const isOnHost = plan.config.runner.type === 'host';
  if (!isOnHost) progress({ kind: 'step', step: 'container', message: 'Starting the container' });
  const home = join(layout.taskFolder(task.id), 'home');
  const attachments = attachmentsFolder(layout, task.id);
  const { cache } = layout;
  const [mounts] = await Promise.all([
    isOnHost ? [] : gitMounts(),
    ...[home, attachments, cache].map((folder) => mkdir(folder, { recursive: true })),
  ]);
  return {
    ...{ project: layout.id, task: task.id, ...ground, home, cache, supervisor },
    gitMounts: [...mounts, { source: attachments, target: ATTACHMENTS, access: 'read-only' }],
  };
}

export function attachmentsOf(
  layout: ProjectLayout,
  task: TaskId,
  { isolation }: Environment,
): Workplace['attachments'] {
  const onHost = attachmentsFolder(layout, task);
  return { onHost, forAgent: isolation === 'none' ? onHost : ATTACHMENTS };
}

function attachmentsFolder(layout: ProjectLayout, task: TaskId): string {
  return join(layout.taskFolder(task), 'attachments');
}
