import { execFile } from 'node:child_process';
import { join } from 'node:path';
import type { ProjectId } from '../../shared/ids';
import { type Problem, Refusal } from '../../shared/refusal';
import type { Role } from '../../shared/team';
import type { ProjectLayout } from './layout';
import type { SqliteDriver } from './sqlite-driver';
import type { Backup } from './store-backups';

/** What was found in a store or a backup. What could not be read is null. */
export interface StoreReport {
  path: string;
  ok: boolean;
  faults: string[];
  format: number | null;
  tasks: number | null;
  /** The git dir of the repository that it was last used with. */
  repository: string | null;
}

export interface RestoredMember {
  email: string;
  role: Role;
}

export interface Upkeep {
  /** Of the store, or of `file`. */
  check: { params: { file: string | null }; result: StoreReport & { backups: Backup[] } };
  backUp: { params: { to: string | null }; result: StoreReport };
  backUpAutomatically: { params: object; result: StoreReport };
  /** Vets `file`, or finds the newest sound backup, and changes nothing. */
  choose: {
    params: { file: string | null };
    result: StoreReport & { at: string; skipped: string[] };
  };
  restore: {
    params: { file: string };
    result: { store: string; replaced: string | null; members: RestoredMember[] };
  };
}

export interface UpkeepOrder<Verb extends keyof Upkeep = keyof Upkeep> {
  verb: Verb;
  params: Upkeep[Verb]['params'];
  driver: SqliteDriver;
  home: string;
  project: ProjectId;
  root: string;
}

export type UpkeepAnswer = { result: unknown } | { problem: Problem };

export interface UpkeepSite {
  /** The folder that has the daemon's bundles. */
  bundles: string;
  driver: SqliteDriver;
  layout: ProjectLayout;
  root: string;
  signal?: AbortSignal;
}

/**
 * Works on the whole store in a process of its own, which needs no daemon and holds none up: SQLite
 * does such work in one call, however long that takes.
 */
export function runUpkeep<Verb extends keyof Upkeep>(
  { bundles, driver, layout, root, signal }: UpkeepSite,
  verb: Verb,
  params: Upkeep[Verb]['params'],
): Promise<Upkeep[Verb]['result']> {
  const order: UpkeepOrder = { verb, params, driver, home: layout.home, project: layout.id, root };
  const args = [join(bundles, 'daemon-upkeep.mjs'), JSON.stringify(order)];
  const { HOME, TMPDIR } = process.env;
  const options = { cwd: '/', env: { HOME, TMPDIR, ELECTRON_RUN_AS_NODE: '1' }, signal };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      if (error !== null) {
        const cause = stderr.trim() || (error.signal ?? String(error.code));
        const message = `The work on the store was cut short: ${cause}`;
        return reject(new Refusal('upkeep_failed', message, { next: 'Try again.' }));
      }
      const answer = JSON.parse(stdout) as UpkeepAnswer;
      if ('problem' in answer) reject(Refusal.from(answer.problem));
      else resolve(answer.result as Upkeep[Verb]['result']);
    });
  });
}
