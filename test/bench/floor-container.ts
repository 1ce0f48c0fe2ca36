import { randomBytes } from 'node:crypto';
import type { BenchProject } from './bench-project';
import type { BenchRun } from './bench-run';

/** Starts a container with the docker command, and returns its name. Like lazy's, it has no network. */
export async function startFloorContainer(run: BenchRun, project: BenchProject, worktree: string) {
  const { image } = await run.engine();
  const name = `lazy-bench-${randomBytes(6).toString('hex')}`;
  run.afterMeasure(() => project.exec('docker', 'rm', '--force', name));
  const options = ['--name', name, '--network', 'none', '--volume', `${worktree}:/workspace`];
  await project.exec('docker', 'run', '--detach', ...options, image, 'sleep', '3600');
  return name;
}
