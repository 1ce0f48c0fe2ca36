import { readdirSync } from 'node:fs';
import { ProjectLayout, projectsFolder } from '../../home/layout';
import type { ProjectId } from '../../../shared/ids';
import { readOptionalFile } from '../../home/optional-file';
import { replaceFile } from '../../home/replace-file';

/** Asks the system for a port of its own choice. */
const ANY_PORT = 0;
const NEXT_PORTS_TRIED = 50;

/** The port that a project had last, and the setting under which it got it. */
interface KeptPort {
  wanted: number;
  port: number;
}

/** The ports to try, in order. Open tabs and bookmarks depend on the first being the last one had. */
export function* candidatePorts(layout: ProjectLayout, wanted: number): Generator<number> {
  const kept = keptPort(layout);
  if (kept?.wanted === wanted) yield kept.port;
  if (wanted !== ANY_PORT) {
    const reserved = portsOfOtherProjects(layout);
    const last = Math.min(wanted + NEXT_PORTS_TRIED, 65_535);
    for (let port = wanted; port <= last; port++) if (!reserved.has(port)) yield port;
  }
  // The system's choice is free in IPv4, and may not be in IPv6.
  yield* [ANY_PORT, ANY_PORT, ANY_PORT];
}

export function keepPort(layout: ProjectLayout, { wanted, port }: KeptPort): void {
  const kept = keptPort(layout);
  if (kept?.wanted === wanted && kept.port === port) return;
  replaceFile(layout.dashboardPort, `${port} for ${wanted}\n`, 0o600);
}

function keptPort(layout: ProjectLayout): KeptPort | null {
  const match = /^(\d+) for (\d+)$/m.exec(readOptionalFile(layout.dashboardPort) ?? '');
  return match === null ? null : { port: Number(match[1]), wanted: Number(match[2]) };
}

/** A project whose daemon is stopped will want its port back. */
function portsOfOtherProjects({ home, id }: ProjectLayout): Set<number> {
  const others = readdirSync(projectsFolder(home)).filter((name) => name !== id);
  return new Set(
    others.flatMap((name) => keptPort(new ProjectLayout(home, name as ProjectId))?.port ?? []),
  );
}
