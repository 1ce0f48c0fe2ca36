import picomatch from 'picomatch';
import { fromHome } from './normal-path';

const LONGEST_NAME = 255;
const NAMES_AT_EACH_END = 32;

const matchers = new WeakMap<readonly string[], { glob: string; matches: picomatch.Matcher }[]>();

/** The first of `globs` that covers a normal path. One that matches a folder takes all of it. */
export function coveringGlob(path: string, globs: readonly string[]): string | null {
  if (globs.length === 0) return null;
  const compiled = matchers.get(globs) ?? globs.map((glob) => ({ glob, matches: compile(glob) }));
  matchers.set(globs, compiled);

  // The agent's folder is not known here, so a path that climbs out of it may reach the root.
  const climbed = abridged(path.replace(/^(?:\.\.(?:\/|$))+/, '/'));
  const spellings = [climbed, fromHome(climbed)].map(rooted);
  return compiled.find(({ matches }) => spellings.some((each) => matches(each)))?.glob ?? null;
}

/** A pattern with two stars takes time with the square of a path's length. No real path loses by this. */
function abridged(path: string): string {
  const names = path.split('/');
  names.splice(NAMES_AT_EACH_END, names.length - 2 * NAMES_AT_EACH_END);
  return names.map((name) => name.slice(0, LONGEST_NAME)).join('/');
}

function compile(glob: string): picomatch.Matcher {
  const tidy = glob.replace(/^\$\{?HOME\}?(?=\/|$)/, '~').replace(/^\.\/|\/+$/g, '');
  const anchored = /^[/~]/.test(glob) || tidy.startsWith('~') ? rooted(tidy) : `**/${tidy}`;
  return picomatch([anchored, `${anchored}/**`], { dot: true, nocase: true, windows: false });
}

/** The matcher treats a leading slash in ways of its own, so the root gets a name. */
function rooted(path: string): string {
  return path.startsWith('/') || path === '' ? `<root>${path}`.replace(/\/$/, '') : path;
}
