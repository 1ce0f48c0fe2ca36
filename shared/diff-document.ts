import type { CommitId, RepoPath } from './ids';

export const URI_SCHEME = 'lazy';

/** Which part of a task's work a diff shows. */
export type DiffScope =
  | { kind: 'branch' }
  | { kind: 'since_review' }
  | { kind: 'turn'; turn: number }
  | { kind: 'region'; region: string };

export const WHOLE_BRANCH: DiffScope = { kind: 'branch' };

/** One side of one file of a task's change, as an editor shows it. It never changes. */
export interface DiffDocument {
  /** The project's root. */
  project: string;
  task: string;
  /** The change's path, which is the new one after a rename. */
  file: RepoPath;
  /** For the old side of a rename. */
  oldFile?: RepoPath;
  pathBase64?: string;
  side: 'old' | 'new';
  /** What the diff compares. */
  from: CommitId;
  to: CommitId;
  scope: DiffScope;
}

/** Neither part is percent-encoded. */
export interface UriParts {
  path: string;
  query: string;
}

/** The path is only for show, and for the editor's choice of a language. */
export function toUriParts(document: DiffDocument): UriParts {
  const { project, task, file, oldFile, pathBase64, side, from, to, scope } = document;
  const name = side === 'old' ? (oldFile ?? file) : file;
  // In a fixed order, since editors compare addresses as text.
  const fields = { project, task, file, oldFile, pathBase64, side, from, to, scope };
  return { path: `/${task}/${name}`, query: JSON.stringify(fields) };
}

export function fromUriParts({ query }: UriParts): DiffDocument | null {
  let found: Partial<DiffDocument> | null;
  try {
    found = JSON.parse(query) as Partial<DiffDocument> | null;
  } catch {
    // It is some other kind of address.
    return null;
  }
  const { project, task, file, from, to, side, scope } = found ?? {};
  const hasText = [project, task, file, from, to].every((field) => typeof field === 'string');
  const isWhole = hasText && (side === 'old' || side === 'new') && scope?.kind !== undefined;
  return isWhole ? (found as DiffDocument) : null;
}
