import { isUtf8 } from 'node:buffer';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import type { FileChange } from '../../shared/file-change';
import type { BranchName, CommitId } from '../../shared/ids';
import { explainMissingObjects } from './partial-clone';
import { splitNul, toRepoPath, type RawPath } from './raw-path';
import type { Repository } from './repository';
import { SUBMODULE_MODE } from './tree-changes';

/** Plumbing, which reads none of the user's `diff.*` preferences. */
const DIFF = [
  ...['diff-tree', '-r', '--find-renames'],
  ...['--no-ext-diff', '--no-textconv', '--ignore-submodules=none'],
];

const STATUSES: Record<string, FileChange['status']> = {
  A: 'added',
  D: 'deleted',
  R: 'renamed',
  T: 'type_changed',
};

const LINK_MODE = '120000';
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** `from` and `to` are commits or trees. */
export async function changedFiles(
  repo: Repository,
  from: CommitId,
  to: CommitId,
): Promise<FileChange[]> {
  const git = await repo.git();
  const { stdout } = await git
    .run([...DIFF, '--raw', '--numstat', '-z', '--end-of-options', from, to, '--'])
    .catch(explainMissingObjects);
  const fields = splitNul(stdout).values();
  const next = (): string => fields.next().value ?? '';

  // Git prints every file's status first, then every file's counts in the same order.
  const changes: FileChange[] = [];
  let field = next();
  for (; field.startsWith(':'); field = next()) changes.push(parseChange(field, next));
  for (const change of changes) {
    const [additions, deletions] = field.split('\t');
    if (additions !== '-') {
      change.additions = Number(additions);
      change.deletions = Number(deletions);
    }
    change.kind = kindOf(change);
    if (change.status === 'renamed') {
      next();
      next();
    }
    field = next();
  }
  return changes;
}

function parseChange(summary: string, nextPath: () => RawPath): FileChange {
  const [oldMode = '', newMode = '', oldBlob = '', newBlob = '', letter = ''] = summary
    .slice(1)
    .split(' ');
  const status = STATUSES[letter.charAt(0)] ?? 'modified';
  const oldPath = status === 'renamed' ? toRepoPath(nextPath()) : null;
  const name = Buffer.from(nextPath(), 'latin1');
  const change: FileChange = {
    path: name.toString(),
    oldPath,
    status,
    additions: null,
    deletions: null,
    kind: 'text',
    oldMode: status === 'added' ? null : oldMode,
    newMode: status === 'deleted' ? null : newMode,
    oldBlob: status === 'added' ? null : oldBlob,
    newBlob: status === 'deleted' ? null : newBlob,
  };
  if (!isUtf8(name)) change.pathBase64 = name.toString('base64');
  return change;
}

function kindOf({ path, oldMode, newMode, additions }: FileChange): FileChange['kind'] {
  const mode = newMode ?? oldMode;
  if (mode === LINK_MODE) return 'link';
  if (mode === SUBMODULE_MODE) return 'submodule';
  if (additions !== null) return 'text';
  return IMAGE_NAME.test(path) ? 'image' : 'binary';
}

/** A patch that `git apply` accepts. Destroying the stream ends git. */
export function patchStream(
  repo: Repository,
  from: CommitId,
  to: CommitId,
  purpose: 'to_apply' | 'to_read' = 'to_apply',
): Readable {
  const binary = purpose === 'to_apply' ? ['--binary'] : [];
  const output = new PassThrough();
  repo.git().then(
    (git) => {
      if (output.destroyed) return;
      const args = [...DIFF, '--patch', ...binary, '--end-of-options', from, to, '--'];
      pipeline(git.stream(args), output, () => {
        // The pipeline has already destroyed `output` with any error.
      });
    },
    (error: unknown) => output.destroy(error as Error),
  );
  return output;
}

/** Where the task's own work begins: later than `base` if someone merged the target in by hand. */
export async function ownBase(
  repo: Repository,
  { base, target, head }: { base: CommitId; target: BranchName; head: CommitId },
): Promise<CommitId> {
  return baseAgainst(repo, { base, tip: await repo.branchTip(target), head });
}

/** As `ownBase`, for a target that is known by its tip. */
export async function baseAgainst(
  repo: Repository,
  { base, tip, head }: { base: CommitId; tip: CommitId | null; head: CommitId },
): Promise<CommitId> {
  if (tip === null || tip === base) return base;
  const shared = await repo.mergeBase(tip, head);
  return shared !== null && (await repo.isAncestor(base, shared)) ? shared : base;
}

/** The newest `limit` commits that `to` has and `from` lacks, newest first. */
export async function listCommits(
  repo: Repository,
  from: CommitId,
  to: CommitId,
  limit: number,
): Promise<{ id: CommitId; subject: string }[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['rev-list', '--topo-order', `--max-count=${limit}`],
    ...['--no-commit-header', '--format=%H %s', '--end-of-options', to, `^${from}`, '--'],
  ]);
  return [...output.matchAll(/([0-9a-f]+) ([^\n]*)/g)].map(([, id = '', subject = '']) => ({
    id,
    subject,
  }));
}
