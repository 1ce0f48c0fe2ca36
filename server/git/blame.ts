import { join } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { textAt } from './disk';
import { explainMissingObjects } from './partial-clone';
import type { Repository } from './repository';
import { GitError } from './run-git';

/** A line of a file in a commit, counting from 1. */
export interface CommittedLine {
  commit: CommitId;
  file: RepoPath;
  line: number;
}

/** Where a line first appears. */
export interface Blame extends CommittedLine {
  author: string;
  subject: string;
  at: number;
  committedAt: number;
  /** A shallow clone ends at this commit, so the line may be older. */
  isCutOff: boolean;
}

const TIMEOUT_MS = 60_000;
const ESCAPES: Record<string, string> = {
  ...{ a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' },
};

/** It is given a commit and runs outside any task's worktree, so it reads objects and runs nothing. */
export async function blameLine(
  repo: Repository,
  { commit, file, line }: CommittedLine,
  signal: AbortSignal,
): Promise<Blame> {
  const git = await repo.git();
  // A list of commits to pass over would give their lines to others, and may name a missing file.
  const guards = ['--no-textconv', '--no-ignore-revs-file'];
  const args = ['blame', '--incremental', ...guards, `-L${line},${line}`, commit, '--', file];
  const output = await git.text(args, { signal, timeoutMs: TIMEOUT_MS }).catch((error: unknown) => {
    if (!(error instanceof GitError) || error.reason !== 'timeout') explainMissingObjects(error);
    throw new Refusal('history_too_long', 'git took over a minute to find where the line began.', {
      next: "Have git index the repository's history, then ask again.",
      command: 'git commit-graph write --reachable --changed-paths',
    });
  });
  const [header = '', ...rest] = output.split('\n');
  const [found = '', original] = header.split(' ');
  const field = (name: string): string =>
    rest.find((each) => each.startsWith(`${name} `))?.slice(name.length + 1) ?? '';
  const shallow = rest.includes('boundary') ? await textAt(join(repo.commonDir, 'shallow')) : null;
  return {
    commit: found,
    file: unquoted(field('filename')),
    line: Number(original),
    author: field('author'),
    subject: field('summary'),
    at: Number(field('author-time')) * 1000,
    committedAt: Number(field('committer-time')) * 1000,
    isCutOff: shallow?.includes(found) ?? false,
  };
}

/** The first parent of each of the `limit` commits nearest to `commit` on the ways to `head`. */
export async function descendantsOf(
  repo: Repository,
  { commit, head }: Record<'commit' | 'head', CommitId>,
  limit: number,
  signal: AbortSignal,
): Promise<Map<CommitId, CommitId>> {
  const git = await repo.git();
  const order = ['--ancestry-path', '--topo-order', '--reverse'];
  const args = ['rev-list', '--parents', ...order, head, `^${commit}`, '--'];
  const output = await git.text(args, { signal, timeoutMs: TIMEOUT_MS });
  const lines = output === '' ? [] : output.split('\n', limit);
  return new Map(lines.map((line) => line.split(' ', 2) as [CommitId, CommitId]));
}

export async function trailerValues(
  repo: Repository,
  commit: CommitId,
  key: string,
): Promise<string[]> {
  const format = `--format=%(trailers:key=${key},valueonly,unfold)`;
  const args = ['rev-list', '--max-count=1', '--no-commit-header', format, commit, '--'];
  return (await (await repo.git()).text(args)).split('\n').filter((value) => value !== '');
}

/** Blame has no `-z`, and quotes an unusual name as C does. */
function unquoted(name: string): RepoPath {
  if (!name.startsWith('"')) return name;
  const bytes = name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
