import type { Stats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import dockerignore from '@balena/dockerignore';
import picomatch from 'picomatch';
import { errorCode } from '../../home/error-code';
import { readOptionalFile } from '../../home/optional-file';

export interface ContextFile {
  /** From the project's root, with forward slashes. */
  path: string;
  stats: Stats;
  /** Where it points, if it is a symbolic link. */
  link: string | null;
}

/** As in the kernel; it ends a loop of links. */
const MOST_LINKS_FOLLOWED = 40;

/**
 * The part of the project that `sources` name, sorted by path. Nothing else is even looked at, so
 * a large checkout costs nothing. No `.git` is included, nor anything outside `root`.
 */
export async function listContextFiles(
  root: string,
  dockerfile: string,
  sources: string[],
): Promise<ContextFile[]> {
  if (sources.length === 0) return [];
  const rules = ignoreRules(root, dockerfile);
  const files = new Map<string, ContextFile>();

  async function visit(path: string, pattern: string[] | 'all', links: number): Promise<void> {
    const file = await describe(root, path);
    if (file === null) return;
    const isIgnored = rules.ignores(path);
    if (!isIgnored) files.set(path, file);
    if (file.stats.isDirectory()) {
      if (isIgnored && !rules.hasExceptionUnder(path)) return;
      await enter(path, pattern, links);
    } else if (file.link !== null && pattern !== 'all' && links < MOST_LINKS_FOLLOWED) {
      // The engine follows a link that is named as a source, taking the context as its root.
      const target = posix.resolve('/', posix.dirname(path), file.link);
      await enter('', [...partsOf(target), ...pattern], links + 1);
    }
  }

  async function enter(folder: string, pattern: string[] | 'all', links: number): Promise<void> {
    const [part, ...rest] = pattern === 'all' ? [] : pattern;
    const names =
      part === undefined || /[*?[]/.test(part) ? await readdir(join(root, folder)) : [part];
    await Promise.all(
      names
        .filter((name) => name.toLowerCase() !== '.git')
        .filter((name) => part === undefined || matches(name, part))
        .map((name) => visit(posix.join(folder, name), part === undefined ? 'all' : rest, links)),
    );
  }

  for (const source of new Set(sources)) await enter('', partsOf(source), 0);
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Null for what is not there, and for sockets and devices, which an image cannot hold. */
async function describe(root: string, path: string): Promise<ContextFile | null> {
  try {
    const stats = await lstat(join(root, path));
    if (stats.isSymbolicLink()) return { path, stats, link: await readlink(join(root, path)) };
    return stats.isFile() || stats.isDirectory() ? { path, stats, link: null } : null;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
}

function ignoreRules(
  root: string,
  dockerfile: string,
): Record<'ignores' | 'hasExceptionUnder', (path: string) => boolean> {
  const text =
    readOptionalFile(join(root, `${dockerfile}.dockerignore`)) ??
    readOptionalFile(join(root, '.dockerignore')) ??
    '';
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  const matcher = dockerignore({ ignorecase: false }).add(lines);
  const exceptions = lines
    .map((line) => line.trim())
    .filter((line) => line.startsWith('!'))
    .map((line) => partsOf(line.slice(1).trim()));

  function reachesUnder([part, ...pattern]: string[], [name, ...folder]: string[]): boolean {
    if (part === undefined) return false;
    if (name === undefined || part.includes('**')) return true;
    return matches(name, part) && reachesUnder(pattern, folder);
  }

  return {
    ignores: (path) => matcher.ignores(path),
    hasExceptionUnder: (path) => exceptions.some((parts) => reachesUnder(parts, partsOf(path))),
  };
}

/** `..` stops at the root, as it does for the engine. */
function partsOf(path: string): string[] {
  return posix.resolve('/', path).split('/').filter(Boolean);
}

/** Docker's patterns have only `*`, `?` and `[…]`, so picomatch's other signs are escaped. */
function matches(name: string, part: string): boolean {
  if (name === part) return true;
  return picomatch.isMatch(name, part.replace(/[(){}|+!@]/g, '\\$&'), { dot: true });
}
