import type { RepoPath } from '../../shared/ids';

/** A repository path with one character per byte, so that a name that is not UTF-8 survives. */
export type RawPath = string;

export function splitNul(output: Buffer): RawPath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinNul(paths: readonly RawPath[]): Buffer {
  return Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
}

export function toRepoPath(path: RawPath): RepoPath {
  return Buffer.from(path, 'latin1').toString();
}

export function toRawPath(path: RepoPath): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function onDisk(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

/** The folders that lead to a path, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}
