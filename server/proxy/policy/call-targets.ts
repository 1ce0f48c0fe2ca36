import { normalPath } from './normal-path';
import { patchedPaths } from './patch-targets';
import { alternatives, shellTargets } from './shell-targets';
import { DEEPEST, type Target } from './target';

/** Tools are many and their arguments' names few, so a tool that lazy has never met is read too. */
const PATH_KEY =
  /^(?:(?:file|notebook|dir|absolute|relative|old|new)?paths?|files?|filename|(?:target)?directory|targetfile|source|destination)$/;
const FOLDER_KEYS = ['workdir', 'cwd', 'working_directory'];
const COMMAND_KEY = /^(?:commands?|cmd|chars)$/;
const GLOB_KEY = /^(?:glob|include|globpattern)$/;
const URL_KEY = /^(?:urls?|uri)$/;
/** Where a tool keeps the arguments of its single steps. */
const NESTING_KEY = /^(?:action|operation|edits|files|locations)$/;

/** It goes before each of the call's paths. */
const LONGEST_FOLDER = 1024;

const PATCH_TOOL = /patch/i;
const SHELL_TOOL = /(?:^|__)(?:bash|shell|shell_command|exec_command)$/i;
const LISTING_TOOL = /(?:^|__)(?:glob|find|ls|list_dir|list_directory)$/i;
const FETCH_TOOL = /fetch|brows|navigate|http|download|scrape|crawl|url/i;
/** lazy's own tools name files without showing them, but for those of artifacts. */
const OWN_TOOL = /^(?:mcp__lazy__)?lazy_(?!\w*artifact)/;

/** The paths and addresses that a call is aimed at. What it only writes or says is not among them. */
export function targetsOf(name: string, input: unknown): Target[] {
  if (OWN_TOOL.test(name)) return [];
  if (typeof input !== 'string') return ofArguments(name, input, '.', 0);
  if (PATCH_TOOL.test(name)) return ofPatch(input, '.');
  return SHELL_TOOL.test(name) ? shellTargets(input, '.') : [];
}

function ofArguments(name: string, input: unknown, outerFolder: string, depth: number): Target[] {
  if (typeof input !== 'object' || input === null) return [];
  if (depth > DEEPEST) return [{ kind: 'unreadable' }];
  if (Array.isArray(input)) {
    return input.flatMap((each) => ofArguments(name, each, outerFolder, depth + 1));
  }
  const fields = input as Record<string, unknown>;
  const [ownFolder] = FOLDER_KEYS.flatMap((key) => textsIn(fields[key]));
  const folder = normalPath(ownFolder ?? '.', outerFolder);
  const searched = normalPath(textsIn(fields.path)[0] ?? '.', folder);
  if (Math.max(folder.length, searched.length) > LONGEST_FOLDER) return [{ kind: 'unreadable' }];
  const kind = LISTING_TOOL.test(name) ? 'touch' : 'read';

  const targets = Object.entries(fields).flatMap(([written, value]): Target[] => {
    const key = written.toLowerCase().replaceAll('_', '');
    const texts = textsIn(value);
    const nested = NESTING_KEY.test(key) ? ofArguments(name, value, folder, depth + 1) : [];
    if (PATH_KEY.test(key)) {
      const paths = texts.map((text) => normalPath(bareOf(text), folder));
      return [...nested, ...paths.map((path): Target => ({ kind, path }))];
    }
    if (GLOB_KEY.test(key) || (key === 'pattern' && kind === 'touch')) {
      return texts
        .flatMap(alternatives)
        .flatMap((globs) => globs.split(/[\s,]+/))
        .filter((glob) => !glob.startsWith('!'))
        .map((glob) => ({ kind, path: normalPath(glob, searched) }));
    }
    if (URL_KEY.test(key)) return texts.flatMap((url) => ofAddress(name, url));
    if (PATCH_TOOL.test(name) && /^(?:command|input|patch|patchtext)$/.test(key)) {
      const patched = texts.flatMap((text) => ofPatch(text, folder));
      // A `dispatch` tool has the word in its name too, and may take a real command.
      if (texts.some((text) => patchedPaths(text).length > 0)) return patched;
    }
    if (!COMMAND_KEY.test(key)) return nested;
    const isWords = Array.isArray(value) && key !== 'commands';
    return isWords ? shellTargets(texts, folder) : texts.flatMap((t) => shellTargets(t, folder));
  });
  return ownFolder === undefined ? targets : [{ kind: 'touch', path: folder }, ...targets];
}

function ofPatch(patch: string, folder: string): Target[] {
  return patchedPaths(patch).map((path) => ({ kind: 'read', path: normalPath(path, folder) }));
}

function ofAddress(name: string, url: string): Target[] {
  if (/^\s*file:/i.test(url)) return [{ kind: 'read', path: normalPath(bareOf(url)) }];
  return FETCH_TOOL.test(name) ? [{ kind: 'fetch', url }] : [];
}

/** Without what the agents' file tools take off: spaces around it, a leading `@`, a scheme. */
function bareOf(written: string): string {
  const path = written.trim().replace(/^@/, '');
  if (!/^file:/i.test(path) || !URL.canParse(path)) return path;
  return new URL(path).pathname.replace(/%([0-7][\da-f])/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

function textsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
