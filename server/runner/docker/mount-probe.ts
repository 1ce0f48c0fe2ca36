import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import type Docker from 'dockerode';
import type { TaskId } from '../../../shared/ids';
import { oneLine } from '../../../shared/plain-text';
import { messageOf } from '../../../shared/refusal';
import { SANDBOX_PATHS } from '../runner';
import { launchContainer } from './container';
import type { ContainerSettings } from './container-config';
import type { DockerRunnerOptions } from './options';

export interface ProbeResult {
  ok: boolean;
  detail: string;
}

const TIMEOUT_MS = 60_000;
const FINISHED = 'finished';

/** Stands in for the supervisor, and prints the first thing that is wrong. */
const SCRIPT = `
  const fs = require('node:fs');
  const works = (attempt) => { try { attempt(); return true; } catch { return false; } };
  console.log(
    fs.readFileSync('masked', 'utf8') !== 'mask' ? 'A mounted file does not hide the one under it.'
    : works(() => fs.writeFileSync('masked', '')) ? 'A file mounted read-only can be written.'
    : works(() => fs.renameSync('masked', 'moved')) ? 'A file mounted read-only can be replaced.'
    : !works(() => fs.writeFileSync('written', '')) ? 'A mounted folder cannot be written.'
    : '${FINISHED}');
`;

/** Masks a file inside a mounted folder, as a worktree's `.git` is, and tries to get past it. */
export async function runMountProbe(
  docker: Docker,
  settings: ContainerSettings,
  { stateDir, projectId }: DockerRunnerOptions,
): Promise<ProbeResult> {
  const folder = await mkdtemp(join(stateDir, 'probe-'));
  try {
    const worktree = join(folder, 'worktree');
    await mkdir(worktree);
    await writeFile(join(worktree, 'masked'), 'original');
    await writeFile(join(folder, 'mask'), 'mask');
    await writeFile(join(folder, 'probe.js'), SCRIPT);
    const target = `${SANDBOX_PATHS.worktree}/masked`;
    const launched = await launchContainer(docker, settings, {
      project: projectId,
      task: 'none' as TaskId,
      purpose: 'probe',
      worktree,
      home: folder,
      cache: folder,
      supervisor: join(folder, 'probe.js'),
      gitMounts: [{ source: join(folder, 'mask'), target, access: 'read-only' }],
    });
    const output = addAbortSignal(AbortSignal.timeout(TIMEOUT_MS), launched.stream);
    const said = oneLine(await text(output).catch(messageOf));
    await launched.destroy();

    if (said === FINISHED) return await judgeFromHost(worktree, settings.user.uid);
    const detail = said || `The probe did not run: ${oneLine(launched.diagnostics())}`;
    return { ok: false, detail };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function judgeFromHost(worktree: string, uid: number): Promise<ProbeResult> {
  if ((await readFile(join(worktree, 'masked'), 'utf8')) !== 'original') {
    return { ok: false, detail: 'The container changed a file that a mount should hide.' };
  }
  // Any failure here is the finding itself.
  const owner = (await stat(join(worktree, 'written')).catch(() => null))?.uid;
  if (owner === undefined) {
    return { ok: false, detail: 'What the container writes does not reach this machine.' };
  }
  if (owner !== uid) {
    return { ok: false, detail: `What the container writes belongs to uid ${owner}, not to you.` };
  }
  return { ok: true, detail: 'A file mounted inside a mounted folder is read-only.' };
}
