import { existsSync, readdirSync } from 'node:fs';
import { ProjectLayout, projectsFolder } from '../home/layout';
import { readProjectRecord } from '../home/project-record';
import { connectIfRunning, recordedPid } from './connect';
import { isProjectId, isStillThere } from './project';

export interface RunningDaemon {
  layout: ProjectLayout;
  pid: number | null;
  /** Null when it does not answer. */
  version: string | null;
  root: string | null;
  /** Its repository is gone. */
  stray: boolean;
}

/** Every daemon that is running from one home folder. */
export async function runningDaemons(home: string): Promise<RunningDaemon[]> {
  const folder = projectsFolder(home);
  const ids = existsSync(folder) ? readdirSync(folder).filter(isProjectId) : [];
  const daemons = await Promise.all(ids.map((id) => describe(new ProjectLayout(home, id))));
  return daemons.filter((daemon) => daemon !== null);
}

async function describe(layout: ProjectLayout): Promise<RunningDaemon | null> {
  // One that hangs is listed too, since that is when this list is wanted.
  const found = await connectIfRunning(layout, 3000).catch(() => undefined);
  if (found === null) return null;
  found?.client.close();
  return {
    layout,
    pid: found?.daemon.pid ?? recordedPid(layout),
    version: found?.daemon.version ?? null,
    ...whereabouts(layout),
  };
}

function whereabouts(layout: ProjectLayout): Pick<RunningDaemon, 'root' | 'stray'> {
  let root: string | null = null;
  try {
    const record = readProjectRecord(layout);
    root = record?.root ?? null;
    return { root, stray: record === null || !isStillThere(layout.id, record) };
  } catch {
    // What is damaged or unreadable is not gone. That project's own commands say what is wrong.
    return { root, stray: false };
  }
}
