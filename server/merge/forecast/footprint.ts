import { parentsOf, type RawPath } from '../../git/raw-path';
import type { TreeChange } from '../../git/tree-changes';

/** Where in the tree a change reaches. */
export interface Footprint {
  files: Set<RawPath>;
  folders: Set<RawPath>;
  /** The folders that gain and lose files. One that loses some may have been renamed. */
  gaining: Set<RawPath>;
  losing: Set<RawPath>;
}

export function footprintOf(changes: readonly Pick<TreeChange, 'path' | 'status'>[]): Footprint {
  const foldersOf = (some: typeof changes): Set<RawPath> =>
    new Set(some.flatMap(({ path }) => parentsOf(path)));
  return {
    files: new Set(changes.map(({ path }) => path)),
    folders: foldersOf(changes),
    gaining: foldersOf(changes.filter(({ status }) => status === 'A')),
    losing: foldersOf(changes.filter(({ status }) => status === 'D')),
  };
}

/** False only where git is sure to merge the two cleanly, which spares asking it. */
export function mayCollide(a: Footprint, b: Footprint): boolean {
  return (
    overlap(a.files, b.files) ||
    overlap(a.files, b.folders) ||
    overlap(a.folders, b.files) ||
    overlap(a.losing, b.gaining) ||
    overlap(a.gaining, b.losing)
  );
}

function overlap(a: Set<RawPath>, b: Set<RawPath>): boolean {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  for (const path of small) if (large.has(path)) return true;
  return false;
}
