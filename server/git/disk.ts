import { randomUUID } from 'node:crypto';
import type { PathLike, Stats } from 'node:fs';
import {
  copyFile,
  lstat,
  readdir,
  readFile,
  rename,
  rmdir,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { errorCode } from '../home/error-code';
import { onDisk, parentsOf, type RawPath } from './raw-path';

/** Null when the path that the operation needs is not there. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | null> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw error;
  }
}

export function entryAt(path: PathLike): Promise<Stats | null> {
  return unlessMissing(lstat(path));
}

export function textAt(path: string): Promise<string | null> {
  return unlessMissing(readFile(path, 'utf8'));
}

export async function namesIn(folder: PathLike): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}

/** The first thing on the way to `path` that exists and is not a real folder, such as a link. */
export async function blockingParent(root: string, path: RawPath): Promise<RawPath | null> {
  for (const parent of parentsOf(path)) {
    const entry = await entryAt(onDisk(root, parent));
    if (entry === null) return null;
    if (!entry.isDirectory()) return parent;
  }
  return null;
}

/** Like `entryAt`, but what lies behind a link does not count as being there. */
export async function entryInside(root: string, path: RawPath): Promise<Stats | null> {
  return (await blockingParent(root, path)) === null ? entryAt(onDisk(root, path)) : null;
}

/** Removes the folders at and above these paths that have nothing in them. */
export async function removeEmptyFolders(root: string, paths: RawPath[]): Promise<void> {
  const folders = new Set(paths.flatMap((path) => [...parentsOf(path), path]));
  for (const folder of [...folders].sort().reverse()) {
    if ((await blockingParent(root, folder)) !== null) continue;
    await rmdir(onDisk(root, folder)).catch(() => {
      // It is gone, is a file, or holds something that stays.
    });
  }
}

export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  const draft = `${path}.${randomUUID()}.lock`;
  await writeFile(draft, content);
  await rename(draft, path);
}

/**
 * Copies an index with its time: git rereads the files that are as new as the index, so under a
 * later time it would miss an edit made in the second of the checkout.
 */
export async function copyIndex(from: string, to: string): Promise<'copied' | 'no_index'> {
  const entry = await entryAt(from);
  if (entry === null) return 'no_index';
  await copyFile(from, to);
  const time = Math.floor(entry.mtimeMs / 1000);
  await utimes(to, time, time);
  return 'copied';
}

const BATCH_SIZE = 32;

/** Maps a few at a time, so that a long list neither runs out of files nor hogs the thread pool. */
export async function mapInBatches<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    results.push(...(await Promise.all(items.slice(start, start + BATCH_SIZE).map(work))));
  }
  return results;
}
