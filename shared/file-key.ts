import type { FileChange } from './file-change';

export type FileName = Pick<FileChange, 'path' | 'pathBase64'>;

/** Tells files apart, even two whose names are not UTF-8 and look alike. */
export function fileKey({ path, pathBase64 }: FileName): string {
  return pathBase64 === undefined ? path : `/${pathBase64}`;
}

/** A renamed file answers to both of its names. */
export function findFile(files: readonly FileChange[], name: FileName): FileChange | undefined {
  return (
    files.find((change) => fileKey(change) === fileKey(name)) ??
    files.find(({ path }) => path === name.path) ??
    files.find(({ oldPath }) => oldPath === name.path)
  );
}
