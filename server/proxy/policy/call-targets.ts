import { normalPath } from './normal-path';
import { patchedPaths } from './patch-targets';
import { Room, STEP_COST } from './room';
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
/** It is searched again for each argument. Providers allow far less. */
const LONGEST_NAME = 512;

const PATCH_TOOL = /patch/i;
const SHELL_TOOL = /(?:^|__)(?:bash|shell|shell_command|exec_command)$/i;
const LISTING_TOOL = /(?:^|__)(?:glob|find|ls|list_dir|list_directory)$/i;
const FETCH_TOOL = /fetch|brows|navigate|http|download|scrape|crawl|url/i;
/** lazy's own tools name files without showing them, but for the diff and those of artifacts. */
const OWN_TOOL = /^(?:mcp__lazy__)?lazy_(?!\w*artifact|diff)/;

/** The paths and addresses that a call is aimed at. What it only writes or says is not among them. */
export function targetsOf(name: string, input: unknown): Target[] {
  if (name.length > LONGEST_NAME) return [{ kind: 'unreadable' }];
  if (OWN_TOOL.test(name)) return [];
  const call = { name, room: new Room() };
  const targets =
    typeof input === 'string' ? ofText(call, input) : ofArguments(call, input, '.', 0);
  return call.room.isUsedUp ? [{ kind: 'unreadable' }] : targets;
}

interface Call {
  name: string;
  room: Room;
}

function ofText({ name, room }: Call, text: string): Target[] {
  if (PATCH_TOOL.test(name)) return placed('read', patchedPaths(text), '.', room);
  return SHELL_TOOL.test(name) ? shellTargets(text, '.', room) : [];
}

function ofArguments(call: Call, input: unknown, outerFolder: string, depth: number): Target[] {
  const { name, room } = call;
  if (typeof input !== 'object' || input === null) return [];
  if (!room.spend(STEP_COST + outerFolder.length)) return [];
  if (depth > DEEPEST) return [{ kind: 'unreadable' }];
  if (Array.isArray(input)) {
    return input.flatMap((each) => ofArguments(call, each, outerFolder, depth + 1));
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
    const nested = NESTING_KEY.test(key) ? ofArguments(call, value, folder, depth + 1) : [];
    if (PATH_KEY.test(key)) return [...nested, ...placed(kind, texts.map(bareOf), folder, room)];
    if (GLOB_KEY.test(key) || (key === 'pattern' && kind === 'touch')) {
      const globs = texts
        .flatMap((text) =>
          (room.isUsedUp ? [] : alternatives(text)).filter((each) =>
            room.spend(STEP_COST + each.length),
          ),
        )
        .flatMap((list) => list.split(/[\s,]+/))
        .filter((glob) => !glob.startsWith('!'));
      return placed(kind, globs, searched, room);
    }
    if (URL_KEY.test(key)) {
      return texts.filter(() => room.spend(STEP_COST)).flatMap((url) => ofAddress(name, url));
    }
    if (PATCH_TOOL.test(name) && /^(?:command|input|patch|patchtext)$/.test(key)) {
      const patched = texts.flatMap(patchedPaths);
      // A `dispatch` tool has the word in its name too, and may take a real command.
      if (patched.length > 0) return placed('read', patched, folder, room);
    }
    if (!COMMAND_KEY.test(key)) return nested;
    const isWords = Array.isArray(value) && key !== 'commands';
    return (isWords ? [texts] : texts).flatMap((command) => shellTargets(command, folder, room));
  });
  return ownFolder === undefined ? targets : [{ kind: 'touch', path: folder }, ...targets];
}

function placed(kind: 'read' | 'touch', paths: string[], folder: string, room: Room): Target[] {
  return paths
    .filter((path) => room.spend(STEP_COST + path.length + folder.length))
    .map((path) => ({ kind, path: normalPath(path, folder) }));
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
