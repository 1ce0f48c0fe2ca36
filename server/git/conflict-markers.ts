import type { CommitId, RepoPath } from '../../shared/ids';
import { splitNul, toRepoPath } from './raw-path';
import type { Repository } from './repository';
import type { Git } from './run-git';

export interface MarkedMerge {
  /** The two sides. */
  from: CommitId;
  tip: CommitId;
  /** The commit that holds the markers. */
  to: CommitId;
  /** The files that it has markers in. */
  textConflicts: readonly RepoPath[];
}

const PATHS_AT_ONCE = 200;
const DIFF = ['diff-tree', '-r', '--text', '--no-ext-diff', '--no-textconv'];

/**
 * The files of `tree` that have conflict markers left. A line that only looks like one, such as a
 * heading's underline or a test's sample, does not count if a side had it.
 */
export async function filesWithMarkers(
  repo: Repository,
  merge: MarkedMerge,
  tree: string,
): Promise<RepoPath[]> {
  const git = await repo.git();
  const labels = await labelsOf(git, merge);
  if (labels.length === 0) return [];

  // These labels are the merge's own, so they are leftovers wherever they have been moved to.
  const labelled = `-G^[<>]{7,} (${labels.join('|')})`;
  const [moved, written, left] = await Promise.all([
    git.run([...DIFF, '--no-renames', '--name-only', '-z', labelled, merge.from, tree, '--']),
    markerLines(git, merge.to, merge.textConflicts),
    markerLines(git, tree, merge.textConflicts),
  ]);
  const partly = [...left]
    .filter(([path, lines]) => hasLeftovers(lines, written.get(path) ?? [], labels))
    .map(([path]) => path);
  return [...new Set([...splitNul(moved.stdout).map(toRepoPath), ...partly])].sort();
}

/** Whether `lines` has more marker-like lines than the conflicted file had beside its markers. */
export function hasLeftovers(
  lines: readonly string[],
  conflicted: readonly string[],
  labels: readonly string[],
): boolean {
  const dividers = new Set<string>();
  const innocent: string[] = [];
  let divider: string | null = null;
  for (const line of conflicted) {
    const isOwn = labels.some((label) => line.includes(label));
    if (isOwn && line.startsWith('<')) {
      divider = '='.repeat(line.indexOf(' '));
      dividers.add(divider);
    } else if (line === divider) {
      divider = null;
    } else if (!isOwn && !(divider !== null && line.startsWith('|'))) {
      innocent.push(line);
    }
  }
  return lines.some((line) => {
    if (line.startsWith('=') && !dividers.has(line)) return false;
    const index = innocent.indexOf(line);
    if (index !== -1) innocent.splice(index, 1);
    return index === -1;
  });
}

/** Git labels a marker with the id of its side's commit. Those that neither side had are new. */
async function labelsOf(git: Git, { from, tip, to }: MarkedMerge): Promise<string[]> {
  const addedSince = async (side: CommitId): Promise<Set<string>> => {
    const patch = await git.text([
      ...DIFF,
      '-M',
      '-U0',
      '-G^[<>]{7,} [0-9a-f]{40}',
      side,
      to,
      '--',
    ]);
    const found = patch.matchAll(/^\+[<>]{7,} ([0-9a-f]{40,64})/gm);
    return new Set([...found].map(([, label = '']) => label));
  };
  const [ours, theirs] = await Promise.all([addedSince(from), addedSince(tip)]);
  return [...ours].filter((label) => theirs.has(label));
}

async function markerLines(
  git: Git,
  tree: string,
  paths: readonly RepoPath[],
): Promise<Map<RepoPath, string[]>> {
  const lines = new Map<RepoPath, string[]>();
  const literal = git.with({ env: { GIT_LITERAL_PATHSPECS: '1' } });
  const grep = [
    ...['grep', '-z', '--text', '--no-color', '--no-line-number', '--no-column', '--full-name'],
    ...['--no-recurse-submodules', '-E', '^(([<]{7,}|[>]{7,}|[|]{7,})( .*)?|={7,})[[:space:]]*$'],
  ];
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE) {
    const some = paths.slice(start, start + PATHS_AT_ONCE);
    const { stdout } = await literal.run([...grep, tree, '--', ...some], { expect: [0, 1] });
    for (const [, name = '', line = ''] of stdout.toString().matchAll(/([^\0]*)\0([^\n]*)\n/g)) {
      const path = name.slice(`${tree}:`.length);
      const ofFile = lines.get(path) ?? [];
      ofFile.push(line.trimEnd());
      lines.set(path, ofFile);
    }
  }
  return lines;
}
