import { posix } from 'node:path';
import { normalPath } from './normal-path';
import { patchedPaths } from './patch-targets';
import { type PathArgument, pathArguments } from './program-arguments';
import { type Room, STEP_COST } from './room';
import { type ShellCommand, shellCommands } from './shell-syntax';
import { DEEPEST, type Target } from './target';

/** Words that only lead up to the program. */
const LEAD_IN =
  /^(?:[!{}]|if|then|elif|else|while|until|do|time|sudo|env|command|builtin|exec|nohup|nice|timeout|xargs|-.*|\d+[smh]?)$/;
const SHELL = /^(?:ba|z|da|k)?sh$/;
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|ruby|perl|php)$/;
const OPENED_IN_CODE = /\b(?:open|Path|read\w{0,12}|file_get_contents)\(\s*(['"`])([^'"`\n]+)\1/g;
/** No system opens a longer path, and the limit bounds the work that a script can cause here. */
const LONGEST_PATH = 4096;
const MOST_ALTERNATIVES = 32;

/** What earlier commands of a script have set. */
interface Session {
  folder: string;
  variables: Map<string, string>;
  depth: number;
  room: Room;
}

/** The paths that a script, or a program with its arguments, names as files. */
export function shellTargets(command: string | string[], folder: string, room: Room): Target[] {
  const session: Session = { folder, variables: new Map(), depth: 0, room };
  return typeof command === 'string'
    ? ofScript(command, session)
    : ofCommand({ words: command, reads: [], writes: [], documents: [] }, session);
}

/** `a.{b,c}` as `a.b` and `a.c`. */
export function alternatives(word: string): string[] {
  const spellings = [word];
  for (let index = 0; index < spellings.length && spellings.length <= MOST_ALTERNATIVES;) {
    const spelling = spellings[index] ?? '';
    const group = spelling.length > LONGEST_PATH ? null : /\{([^{},]*,[^{}]*)\}/.exec(spelling);
    if (group === null) index++;
    else {
      const choices = (group[1] ?? '').split(',');
      spellings.splice(index, 1, ...choices.map((each) => spelling.replace(group[0], () => each)));
    }
  }
  return spellings;
}

function ofScript(script: string, outer: Session): Target[] {
  const commands =
    outer.depth > DEEPEST || !outer.room.spend(script.length)
      ? null
      : shellCommands(script, outer.room);
  if (commands === null) return [{ kind: 'unreadable' }];
  const session = { ...outer, depth: outer.depth + 1 };
  return commands.flatMap((command) => ofCommand(command, session));
}

function ofCommand(command: ShellCommand, session: Session): Target[] {
  if (session.room.isUsedUp) return [];
  const expand = (word: string): string => withVariables(word, session.variables);
  const place = ({ kind, path }: PathArgument): Target[] =>
    (session.room.isUsedUp ? [] : alternatives(expand(path).replace(/^file:\/\//, '')))
      .filter((each) => session.room.spend(STEP_COST + each.length + session.folder.length))
      .filter((each) => each !== '' && !/^[a-z][\w+]{0,15}:\/\//i.test(each))
      .map((each) => ({ kind, path: normalPath(each, session.folder) }));
  const read = (path: string): Target[] => place({ kind: 'read', path });
  const touch = (path: string): Target[] => place({ kind: 'touch', path });

  const [first = '', ...args] = withoutLeadIn(command.words, session);
  const program = posix.basename(first);
  const redirected = [...command.reads.flatMap(read), ...command.writes.flatMap(touch)];
  const scriptAt = SHELL.test(program)
    ? args.findIndex((arg) => /^-[a-z]{0,8}c[a-z]{0,8}$/.test(arg))
    : -1;
  if (program === 'eval' || scriptAt >= 0) {
    return [...redirected, ...ofScript(args.slice(scriptAt + 1).join(' '), session)];
  }
  const texts = [...args, ...command.documents];
  if (/^apply_?patch$/.test(program)) {
    return [...redirected, ...texts.flatMap(patchedPaths).flatMap(read)];
  }

  const targets = [
    ...redirected,
    ...pathArguments(program, args).flatMap(place),
    ...(INTERPRETER.test(program) ? texts.flatMap(openedInCode).flatMap(read) : []),
    ...(SHELL.test(program) ? command.documents.flatMap((text) => ofScript(text, session)) : []),
  ];
  if (program === 'cd' || program === 'pushd') {
    const folder = normalPath(expand(args.at(-1) ?? '~'), session.folder);
    session.folder = folder.length > LONGEST_PATH ? '.' : folder;
  }
  return targets;
}

/** Also notes the variables that are set on the way. */
function withoutLeadIn(words: string[], { variables, room }: Session): string[] {
  const isDeclaration = /^(?:export|local|declare|readonly)$/.test(words[0] ?? '');
  for (const [index, word] of words.entries()) {
    const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined && value !== undefined) {
      const expanded = withVariables(value, variables);
      if (!room.spend(expanded.length)) break;
      variables.set(name, expanded);
    } else if (!isDeclaration && !LEAD_IN.test(word)) return words.slice(index);
  }
  return [];
}

function withVariables(word: string, variables: Map<string, string>): string {
  let room = LONGEST_PATH;
  return word.replace(/\$(?:\{(\w+)\}|(\w+))/g, (written, braced?: string, bare?: string) => {
    const value = variables.get(braced ?? bare ?? '') ?? written;
    room -= value.length;
    return room < 0 ? written : value;
  });
}

function openedInCode(code: string): string[] {
  return [...code.matchAll(OPENED_IN_CODE)].map((match) => match[2] ?? '');
}
