import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { RepoPath } from '../../shared/ids';

/** Globs from `lazy.toml`, from the repository's root. One that matches a folder takes all of it. */
export interface PathPatterns {
  /** The patterns without wildcards. */
  names: RepoPath[];
  hasWildcards: boolean;
  /** No match lies outside these, so a listing can stop there. */
  roots: RepoPath[];
  matches(path: RepoPath): boolean;
}

export function parsePatterns(globs: readonly string[]): PathPatterns {
  const tidy = (glob: string): string =>
    posix.normalize(glob.replace(/^\/+/, '')).replace(/\/$/, '');
  const withContents = (glob: string): string[] => (glob === '.' ? ['**'] : [glob, `${glob}/**`]);
  const wanted = globs
    .filter((glob) => glob !== '' && !glob.startsWith('!'))
    .map(tidy)
    .filter((glob) => !/^\.\.(\/|$)/.test(glob));
  const ignore = globs
    .filter((glob) => glob.length > 1 && glob.startsWith('!'))
    .flatMap((glob) => withContents(tidy(glob.slice(1))));

  const scans = wanted.map((glob) => picomatch.scan(glob, { unescape: true }));
  const isMatch = picomatch(wanted.flatMap(withContents), { dot: true, ignore });
  return {
    names: scans.filter(({ isGlob }) => !isGlob).map(({ base }) => base || '.'),
    hasWildcards: scans.some(({ isGlob }) => isGlob),
    roots: [...new Set(scans.map(({ base }) => base || '.'))],
    matches: (path) => isMatch(path),
  };
}

/** As in `.gitignore`, a pattern with no slash before its end matches at any depth. */
export function pathMatcher(patterns: readonly string[]): (path: RepoPath) => boolean {
  const parsed = parsePatterns(
    patterns.map((pattern) => pattern.replace(/^(!?)([^/!][^/]*\/?)$/, '$1**/$2')),
  );
  // The expression that a glob becomes would stop at a line break in a name.
  return (path) => parsed.matches(path.replace(/[\n\r\u2028\u2029]/g, ' '));
}
