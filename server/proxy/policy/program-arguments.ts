/** An argument that may be a path, and what the program would do with it. */
export interface PathArgument {
  kind: 'read' | 'touch';
  path: string;
}

const set = (names: string): Set<string> => new Set(names.split(' '));

const PRINTERS = set('echo printf : true false basename dirname which type export unset case');
const NON_READERS = set(
  'ls test [ [[ stat touch rm rmdir mkdir chmod chown tee realpath readlink du tree cd pushd virtualenv',
);
/** Their first argument is a pattern or a script. */
const SEARCHERS = set('grep egrep fgrep rg ag ack sed awk gawk jq yq');
const COPIERS = set('cp mv install');
/** Only for these is an argument with a space in it taken for a path and not for prose. */
const PLAIN_READERS = set('cat head tail less more cp mv base64 xxd od strings source . nl tac');

const TEXT_OPTION =
  /^--(?:exclude(?:-dir)?|ignore(?:-pattern)?|message|title|body|grep|regexp|jq)$/;
const GIT_TEXT_OPTION = /^-(?:[a-z]*m|[SG])$/;
/** These verbs show no file's content, unless an option has them. */
const GIT_NON_READERS = set(
  'add stage commit stash rm restore reset checkout clean status check-ignore check-attr ls-files ls-tree update-index',
);
const GIT_PATCH_OPTION = /^-(?:[a-zA-Z]*p|-pat)/;
const GIT_READING_OPTIONS = new Map([
  ['add', /^-(?:[a-zA-Z]*[ei]|-ed|-inter)/],
  ['stage', /^-(?:[a-zA-Z]*[ei]|-ed|-inter)/],
  ['commit', /^-(?:[a-zA-Z]*[Ftv]|-fil|-inter|-te|-verb)/],
  ['status', /^-(?:[a-zA-Z]*v|-v)/],
]);
/** Too many options make a history or a diff show content, so these are the ones known not to. */
const GIT_SUMMARY_OPTION =
  /^--(?:(?:short|num)?stat|name-only|name-status|summary|quiet|no-patch)$/;
const GIT_QUIET_OPTION =
  /^-(?:n?\d*|-|-(?:oneline|all|follow|graph|decorate|format|pretty|date|max-count|count|since|until|after|before|author|grep|diff-filter|full-history|reverse|no-merges|first-parent|cached|staged|no-color))$/;
/** These come before git's verb. */
const GIT_VALUE_OPTION = /^(?:-[Cc]|--git-dir|--work-tree)$/;
const SEARCH_VALUE_OPTION =
  /^(?:-[a-zA-Z]*[ABC]|-[mtT]|--type(?:-not)?|--max-(?:count|depth|columns|filesize)|--(?:after-|before-)?context|--sortr?)$/;
const SEARCH_FILE_OPTION = /^(?:-[fg]|--file|--include|--i?glob)$/;

/** Leaves out the arguments that a well-known program takes as text. */
export function pathArguments(program: string, args: string[]): PathArgument[] {
  if (PRINTERS.has(program)) return [];
  if (program === 'find') return ofFind(args);
  if (program === 'git') return ofGit(args);
  if (SEARCHERS.has(program)) {
    return as(args.includes('--files') ? 'touch' : 'read', ofSearcher(program, args));
  }
  const values = valuesOf(args, TEXT_OPTION).filter(
    (value) => PLAIN_READERS.has(program) || !isProse(value),
  );
  const makesEnvironment = /^(?:python[\d.]*|uv)$/.test(program) && args.includes('venv');
  if (NON_READERS.has(program) || makesEnvironment) return as('touch', values);
  if (COPIERS.has(program) && !args.some((arg) => /^-t|^--target/.test(arg))) {
    return [...as('read', values.slice(0, -1)), ...as('touch', values.slice(-1))];
  }
  // As in `dd if=FILE` and `curl -F name=@FILE`.
  return as(
    'read',
    values.map((value) => value.replace(/^(?:\w+=)?@?/, '')),
  );
}

function ofFind(all: string[]): PathArgument[] {
  const start = all.findIndex((arg) => /^-(?:exec|ok)/.test(arg));
  const program = all[start + 1] ?? '';
  const end = all.findIndex((arg, index) => index > start && [';', '+'].includes(arg));
  const runsSearcher = start >= 0 && end > start && SEARCHERS.has(program);
  const searched = runsSearcher ? ofSearcher(program, all.slice(start + 2, end)) : [];
  const args = runsSearcher ? all.toSpliced(start, end - start) : all;

  const isLeftOut = (index: number): boolean =>
    ['-not', '!'].includes(args[index - 2] ?? '') || args[index + 1] === '-prune';
  const values = args.filter((arg, index) => !arg.startsWith('-') && !isLeftOut(index));
  return as(start >= 0 ? 'read' : 'touch', [...values, ...searched]);
}

function ofGit(all: string[]): PathArgument[] {
  const words = all.flatMap(splitOption);
  const verbAt = words.findIndex(
    (word, index) => !word.startsWith('-') && !GIT_VALUE_OPTION.test(words[index - 1] ?? ''),
  );
  const [verb = '', ...args] = words.slice(Math.max(verbAt, 0));
  const folders = as('touch', valuesOf(words.slice(0, Math.max(verbAt, 0))));
  if (verb === 'grep') {
    return [...folders, ...as('read', ofSearcher('grep', all.slice(all.indexOf(verb) + 1)))];
  }
  // As in `git log -L1,9:FILE`.
  const spaced = args.flatMap((arg) => /^(-L)(.+)$/s.exec(arg)?.slice(1) ?? [arg]);
  const values = valuesOf(spaced, TEXT_OPTION, GIT_TEXT_OPTION);
  const paths = values
    .filter((value) => !isProse(value) && !/^:(?:[!^]|\(exclude)/.test(value))
    // As in `git show HEAD:FILE`.
    .map((value) => value.replace(/^[^:]*:(?!\/\/)/, ''));
  return [...folders, ...as(showsContent(verb, args, values) ? 'read' : 'touch', paths)];
}

function showsContent(verb: string, args: string[], values: string[]): boolean {
  const options = args.filter((arg) => arg.startsWith('-'));
  if (GIT_NON_READERS.has(verb)) {
    const own = GIT_READING_OPTIONS.get(verb);
    return options.some((option) => GIT_PATCH_OPTION.test(option) || own?.test(option));
  }
  const isSummary = (option: string): boolean => GIT_SUMMARY_OPTION.test(option);
  if (!options.every((option) => isSummary(option) || GIT_QUIET_OPTION.test(option))) return true;
  if (/^(?:log|shortlog|rev-list)$/.test(verb)) return false;
  const namesBlob = values.some((value) => value.includes(':'));
  return !/^(?:diff|show)$/.test(verb) || namesBlob || !options.some(isSummary);
}

function ofSearcher(program: string, args: string[]): string[] {
  const isQuery = /^[jy]q$/.test(program);
  const isGrep = !isQuery && !/sed|awk/.test(program);
  const [named, operands]: [string[], string[]] = [[], []];
  let hasPattern = false;
  const hasVerb = program === 'yq' && /^(?:e|ea|eval|eval-all)$/.test(args[0] ?? '');
  for (let index = hasVerb ? 1 : 0; index < args.length; index++) {
    // A value that is joined to its option is no operand, whether or not the option is known.
    const [word = '', joined] = splitOption(args[index] ?? '');
    const value = (): string => joined ?? args[++index] ?? '';
    const isPattern = /^(?:-[a-zA-Z]*e|--regexp|--expression)$/.test(word) && !isQuery;
    const isJoinedPattern = /^-e./.test(word) && !isQuery;
    hasPattern ||= isPattern || isJoinedPattern || ['-f', '--file', '--files'].includes(word);
    if (isJoinedPattern) continue;
    if (SEARCH_FILE_OPTION.test(word)) named.push(value());
    else if (isQuery && /^--arg(?:json)?$/.test(word)) index += 2;
    else if (isQuery && /^--(?:raw|slurp)file$/.test(word)) named.push(args[(index += 2)] ?? '');
    else if (isPattern || TEXT_OPTION.test(word) || (isGrep && SEARCH_VALUE_OPTION.test(word)))
      value();
    // The empty word is the suffix of BSD's `sed -i ''`.
    else if (!word.startsWith('-') && (word !== '' || isGrep)) operands.push(word);
  }
  return [...named.filter((glob) => !glob.startsWith('!')), ...operands.slice(hasPattern ? 0 : 1)];
}

/** The arguments that are neither options nor the values of those that `textOptions` match. */
function valuesOf(args: string[], ...textOptions: RegExp[]): string[] {
  const words = args.flatMap(splitOption);
  return words.filter(
    (word, index) =>
      !word.startsWith('-') && !textOptions.some((option) => option.test(words[index - 1] ?? '')),
  );
}

function splitOption(arg: string): string[] {
  return /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? [arg];
}

function isProse(word: string): boolean {
  return /\s/.test(word) && !/^(?:[/~]|\.\.?\/|\$\{?HOME)/.test(word);
}

function as(kind: PathArgument['kind'], paths: string[]): PathArgument[] {
  return paths.map((path) => ({ kind, path }));
}
