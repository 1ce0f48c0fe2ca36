import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { open, readlink, realpath } from 'node:fs/promises';
import { entryInside, mapInBatches } from '../git/disk';
import { onDisk, splitNul, toRawPath, toRepoPath, type RawPath } from '../git/raw-path';
import { errorCode } from '../home/error-code';
import { parsePatterns, type PathPatterns } from './path-patterns';
import type { Site } from './site';
import { BOUNDED, openWorktree } from './worktree';

/** A larger file counts by its size and time instead. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;

/** Changes when the content of a matching file does, or when one comes or goes. */
export async function fingerprintFiles(site: Site, globs: readonly string[]): Promise<string> {
  const patterns = parsePatterns(globs);
  const names = patterns.names.map(toRawPath);
  const entries = await mapInBatches(names, (name) => entryInside(site.path, name));
  const needsListing = patterns.hasWildcards || entries.some((entry) => entry?.isDirectory());
  const paths = [...new Set([...names, ...(needsListing ? await list(site, patterns) : [])])];
  paths.sort();

  const hash = createHash('sha256');
  const states = await mapInBatches(paths, (path) => describe(site.path, path));
  paths.forEach((path, index) => {
    if (states[index] !== null) hash.update(`${path}\0${states[index] ?? ''}\0`);
  });
  return hash.digest('hex');
}

/** Without ignored files, or what set-up installs would call for set-up again. */
async function list(site: Site, patterns: PathPatterns): Promise<RawPath[]> {
  const { git } = await openWorktree(site);
  const args = ['ls-files', '--cached', '--others', '--exclude-standard', '-z'];
  const { stdout } = await git.run([...args, '--', ...patterns.roots], BOUNDED);
  return splitNul(stdout).filter((path) => patterns.matches(toRepoPath(path)));
}

async function describe(root: string, path: RawPath): Promise<string | null> {
  try {
    const entry = await entryInside(root, path);
    if (entry === null || entry.isDirectory()) return null;
    const file = onDisk(root, path);
    if (!entry.isSymbolicLink()) return entry.isFile() ? await describeFile(file) : 'special';

    const target = await realpath(file).catch(() => {
      // A link that leads nowhere is told by its text alone.
      return '';
    });
    const isInside = target.startsWith(`${await realpath(root)}/`);
    return `link ${await readlink(file)} ${isInside ? await describeFile(target) : ''}`;
  } catch (error) {
    const code = errorCode(error);
    if (code === 'EACCES' || code === 'ENXIO') return `unreadable ${code}`;
    throw error;
  }
}

async function describeFile(path: Buffer | string): Promise<string> {
  // Opening a named pipe without O_NONBLOCK would wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return 'special';
    if (stats.size > MAX_HASHED_BYTES) return `large ${stats.size} ${stats.mtimeMs}`;
    const hash = createHash('sha256');
    for await (const chunk of file.createReadStream({ end: MAX_HASHED_BYTES, autoClose: false })) {
      hash.update(chunk as Buffer);
    }
    return hash.digest('hex');
  } finally {
    await file.close();
  }
}
