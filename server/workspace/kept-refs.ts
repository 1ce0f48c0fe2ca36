import type { CommitId } from '../../shared/ids';
import { DURABLE } from '../git/environment';
import type { Site } from './site';

/** What is kept of a task under `refs/lazy/tasks/ID/`. */
export interface Kept {
  head: CommitId | null;
  /** A commit with the uncommitted files, until a new worktree has them back. */
  uncommitted: CommitId | null;
}

const NAMES = ['head', 'uncommitted'] as const;

export function keptRef(
  { task }: Pick<Site, 'task'>,
  name: keyof Kept | `earlier/${string}`,
): string {
  return `refs/lazy/tasks/${task}/${name}`;
}

export async function readKept(site: Site): Promise<Kept> {
  const git = await site.repo.git();
  const refs = NAMES.map((name) => keptRef(site, name));
  const output = await git.text(['for-each-ref', '--format=%(objectname) %(refname)', ...refs]);
  const lines = output.split('\n').map((line) => line.split(' '));
  const find = (name: keyof Kept): CommitId | null =>
    lines.find(([, ref]) => ref === keptRef(site, name))?.[0] ?? null;
  return { head: find('head'), uncommitted: find('uncommitted') };
}

/** Whatever this replaces stays reachable under `earlier/`, and so does everything in `also`. */
export async function updateKept(
  site: Site,
  changes: Partial<Kept>,
  also: readonly CommitId[] = [],
): Promise<Kept> {
  const before = await readKept(site);
  const after = { ...before, ...changes };
  const changed = NAMES.filter((name) => before[name] !== after[name]);
  const earlier = new Set([...also, ...changed.flatMap((name) => before[name] ?? [])]);

  const git = (await site.repo.git()).with({ config: DURABLE });
  const apply = async (commands: string[]): Promise<void> => {
    if (commands.length > 0) await git.run(['update-ref', '--stdin'], { input: commands.join('') });
  };
  // In two steps, because a crash can leave one transaction half applied.
  await apply([...earlier].map((id) => `update ${keptRef(site, `earlier/${id}`)} ${id}\n`));
  await apply(
    changed.map((name) => {
      const [ref, id] = [keptRef(site, name), after[name]];
      return id === null ? `delete ${ref}\n` : `update ${ref} ${id}\n`;
    }),
  );
  return after;
}
