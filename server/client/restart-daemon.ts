import { readBuild } from '../home/build-info';
import type { ProjectLayout } from '../home/layout';
import { type Connected, connectIfRunning, type ConnectOptions, connectToDaemon } from './connect';
import type { Program } from './launcher';
import type { Project } from './project';
import { stopDaemon } from './stop-daemon';
import { isNewer } from './versions';

const ANSWER_WITHIN_MS = 5000;

/** Replaces the daemon, even one that hangs. One that is newer than this client keeps its build. */
export async function restartDaemon(project: Project, options: ConnectOptions): Promise<Connected> {
  // One that hangs cannot say what it is, and is simply replaced.
  const program = await programIfNewer(project.layout, options.bundles).catch(() => undefined);
  await stopDaemon(project.layout, 'restart');
  return connectToDaemon(project, { ...options, program });
}

async function programIfNewer(
  layout: ProjectLayout,
  bundles: string,
): Promise<Program | undefined> {
  const found = await connectIfRunning(layout, ANSWER_WITHIN_MS);
  try {
    if (found === null || !isNewer(found.daemon, readBuild(bundles))) return undefined;
    return (await found.client.call('lazy/daemon/status', {})).program;
  } finally {
    found?.client.close();
  }
}
