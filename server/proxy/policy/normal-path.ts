import { posix } from 'node:path';

const HOME = /^(?:~[\w.-]*|\$HOME|\$\{HOME\}|\/root|\/(?:home|Users)\/[^/]+)(?=\/|$)/;
/** A stand-in for any home, so that `..` can climb out of it. */
const SOME_HOME = '/home/~';

/** One spelling for a path, with `~` for any home. It stays relative if `folder` is. */
export function normalPath(path: string, folder = '.'): string {
  const expand = (text: string): string =>
    text.startsWith('/') ? text : text.replace(HOME, SOME_HOME);
  const own = expand(path);
  const whole = posix.normalize(own.startsWith('/') ? own : `${expand(folder) || '.'}/${own}`);
  return whole.replace(/(?<=.)\/$/, '');
}

/** The path with `~` for the home that it is in, if it is in one. */
export function fromHome(path: string): string {
  return path.replace(HOME, '~');
}

/** How a person would write a normal path. */
export function shownPath(path: string): string {
  return path.startsWith(SOME_HOME) ? fromHome(path) : path;
}
