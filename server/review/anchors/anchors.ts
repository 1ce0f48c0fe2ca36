import type { AnchorPosition, AnchorSide, LineAnchor } from '../../../shared/anchor';
import type { CommitId, RepoPath } from '../../../shared/ids';
import { formatMib, LIMITS } from '../../../shared/limits';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { hasTrees } from '../../git/blobs';
import { blobAt, type BlobId, fileFates, rawText } from '../../git/file-versions';
import { commitOfTree, keepCommit } from '../../git/keep-commit';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { type ChangeRange, changeRange } from '../../tasks/change-range';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { anchorLocator, outdated, readable } from './follow-anchors';
import { type LineSpan, linesIn, splitLines } from './line-mapping';

export interface AnchorCollaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

export interface AnchorRequest {
  /** On the old side, a renamed file can be given by either of its names. */
  file: RepoPath;
  side: AnchorSide;
  line: number;
  endLine?: number | null | undefined;
  /** The head that the person was looking at, or a prefix of it. By default the current one. */
  head?: CommitId | null | undefined;
  /** What the old side of their diff was, if not the task's base. It can be a tree. */
  from?: string | undefined;
}

/** Pins lines of a task's diff to their commit, or refuses if they are not there. */
export async function captureAnchor(
  collaborators: AnchorCollaborators,
  task: Task,
  request: AnchorRequest,
): Promise<LineAnchor> {
  const { repository } = collaborators;
  const { side, line } = request;
  const branch = await rangeSeen(collaborators, task, request.head ?? null);
  const from = side === 'old' ? await oldSideSeen(repository, task, branch, request) : branch.from;
  const range = { from, to: branch.to };
  const { file, blob } = await findFile(repository, task, range, request);
  const text = await rawText(repository, blob);
  if (text === null) {
    throw new Refusal('not_text', `${file} is binary or too large, so it has no lines.`, {
      next: 'Leave out the file and line, and name the file in your text.',
    });
  }

  const span = { line, endLine: request.endLine ?? line };
  const snippet = snippetOf(splitLines(text), span, `The ${side} side of ${file}`);
  const commit = side === 'old' ? range.from : range.to;
  await keepCommit(repository, task.id, commit);
  const anchor = { file, side, ...span, commit, snippet };
  if (from === branch.from) return anchor;

  // Lines that the base lacks are the agent's own earlier work, and are followed as such.
  const inBase = await anchorLocator(repository)(anchor, branch.from);
  return { ...anchor, side: inBase.line === null ? 'new' : 'old', wasOldSide: true };
}

/** Where each anchor is in the task's diff now, in the order given. */
export async function locateAnchors(
  collaborators: AnchorCollaborators,
  task: Task,
  anchors: readonly LineAnchor[],
): Promise<AnchorPosition[]> {
  if (anchors.length === 0) return [];
  const { repository } = collaborators;
  const range = await changeRange(repository, await withCurrentHead(collaborators, task));
  if (range === null) return anchors.map(({ file }) => outdated(file, null));

  const locate = anchorLocator(repository);
  const positions: AnchorPosition[] = [];
  for (const anchor of anchors) {
    positions.push(await locate(anchor, anchor.side === 'old' ? range.from : range.to));
  }
  return positions;
}

async function rangeSeen(
  collaborators: AnchorCollaborators,
  task: Task,
  head: CommitId | null,
): Promise<ChangeRange> {
  const { repository } = collaborators;
  const range = await changeRange(repository, await withCurrentHead(collaborators, task));
  if (range === null) {
    throw new Refusal('not_started', `${task.code} has not been started, so it has no lines yet.`, {
      next: 'Leave out the file and line, or start it.',
      command: `lazy start ${task.code}`,
    });
  }
  if (head === null || range.to.startsWith(head)) return range;

  const to = /^[0-9a-f]{4,64}$/i.test(head) ? await repository.resolve(head) : null;
  // A sync since then has moved the base beyond what that head contains.
  const from = to === null ? null : await repository.mergeBase(range.from, to);
  if (to !== null && from !== null) return { from, to };
  throw new Refusal('commit_not_found', `${task.code} has no commit ${head}.`, {
    next: 'Look at its diff as it is now.',
    command: `lazy diff ${task.code}`,
  });
}

async function oldSideSeen(
  repository: Repository,
  task: Task,
  branch: ChangeRange,
  { from = branch.from }: AnchorRequest,
): Promise<CommitId> {
  if (from === branch.from) return from;
  if (await hasTrees(repository, [from])) {
    return (await repository.resolve(from)) ?? commitOfTree(repository, from, branch.from);
  }
  throw new Refusal('commit_not_found', `Git does not have ${from}, that diff's old side.`, {
    next: 'Look at the diff as it is now.',
    command: `lazy diff ${task.code}`,
  });
}

async function findFile(
  repository: Repository,
  task: Task,
  { from, to }: ChangeRange,
  { file: given, side, line, endLine }: AnchorRequest,
): Promise<{ file: RepoPath; blob: BlobId }> {
  const file = given.replace(/^(\.\/)+/, '');
  const blob = await blobAt(repository, side === 'old' ? from : to, file);
  if (blob !== null) return { file, blob };
  if (side === 'old') {
    for (const [oldPath, { path, before }] of await fileFates(repository, from, to)) {
      if (path === file && oldPath !== file) return { file: oldPath, blob: before };
    }
  }

  const isOnOtherSide = (await blobAt(repository, side === 'old' ? to : from, file)) !== null;
  const message = `The ${side} side of ${task.code} has no file ${file}.`;
  if (isOnOtherSide) {
    const other = side === 'old' ? 'new' : 'old';
    const lines = (endLine ?? line) === line ? line : `${line}-${endLine}`;
    throw new Refusal('file_not_found', message, {
      next: `It is on the other side: use --side ${other}.`,
      command: `lazy comment ${task.code} --file ${shellQuote(file)} --line ${lines} --side ${other}`,
    });
  }
  throw new Refusal('file_not_found', message, {
    next: "Give a committed file's path from the repository's root.",
    command: `lazy diff ${task.code} --name-only`,
  });
}

function snippetOf(lines: readonly string[], span: LineSpan, subject: string): string {
  const { line, endLine } = span;
  if (endLine < line) {
    throw new Refusal('invalid_range', `The range ${line}-${endLine} ends before it begins.`, {
      next: 'Give the first line, then the last.',
    });
  }
  if (line < 1 || endLine > lines.length) {
    const missing = line < 1 || line > lines.length ? line : endLine;
    const message = `${subject} has ${counted(lines.length, 'line')}, so it has no line ${missing}.`;
    throw new Refusal('line_not_found', message, {
      next: 'Give a line of the committed file, counting from 1.',
    });
  }
  const snippet = readable(linesIn(lines, span));
  if (Buffer.byteLength(snippet) <= LIMITS.text) return snippet;
  throw new Refusal('too_large', `Those lines are over the limit of ${formatMib(LIMITS.text)}.`, {
    next: 'Choose fewer lines, or leave out the file and line.',
  });
}
