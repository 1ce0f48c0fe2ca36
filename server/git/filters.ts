import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import type { GitConfig } from './environment';
import { explainOutput } from './explain-output';
import type { Settings } from './settings';

const STAGES = ['clean', 'smudge', 'process'];

/** With these a filter could find its way back to the worktree, say by `--show-toplevel`. */
const FORGET_WORKTREE =
  'unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_ALLOW_PROTOCOL';

const FROM_ROOT = `${FORGET_WORKTREE}; cd "$LAZY_FILTER_ROOT" || exit 1;`;

/**
 * git-lfs takes a file's size from whatever has that name in its folder, and cuts the content
 * short if that is small. So it runs in an empty folder, and is told where the project is.
 */
const FROM_EMPTY_FOLDER =
  `${FORGET_WORKTREE}; cd "$LAZY_EMPTY_FOLDER" || exit 1; ` +
  'export GIT_DIR="$LAZY_FILTER_ROOT/.git" GIT_WORK_TREE="$LAZY_FILTER_ROOT";';

/** Each filter, changed so that a script it names is the user's copy and never an agent's. */
export function filtersFromRoot(settings: Settings): GitConfig {
  const config: Record<string, string> = {};
  for (const name of settings.namesIn('filter')) {
    for (const [stage, command] of commandsOf(settings, name)) {
      const prelude = /^(\S*\/)?git[- ]lfs /.test(command) ? FROM_EMPTY_FOLDER : FROM_ROOT;
      config[`filter.${name}.${stage}`] = `${prelude} ${command}`;
    }
  }
  return config;
}

export function filtersOff(settings: Settings): GitConfig {
  const config: Record<string, string> = {};
  for (const name of settings.namesIn('filter')) {
    for (const stage of STAGES) config[`filter.${name}.${stage}`] = '';
    config[`filter.${name}.required`] = 'false';
  }
  return config;
}

/** The programs that a filter's commands start with, where that can be told without a shell. */
export function programsOf(settings: Settings, name: string): string[] {
  const programs = commandsOf(settings, name).flatMap(
    ([, command]) => /^["']?([\w./+-]+)["']?(\s|$)/.exec(command)?.[1] ?? [],
  );
  return [...new Set(programs)];
}

/** The refusal for a git failure that a filter caused, or null if it had another cause. */
export function filterRefusal(stderr: string): Refusal | null {
  // The first is a shell's wording, the second git's when it needs no shell.
  const missing =
    /([^\s:]+): (?:command )?not found/.exec(stderr)?.[1] ??
    /cannot run (.+): No such file/.exec(stderr)?.[1];
  if (missing !== undefined) return missingFilterProgram(missing);
  if (!/filter.* failed/.test(stderr)) return null;
  return new Refusal(
    'filter_failed',
    `A git filter failed: ${explainOutput(stderr.replaceAll(FROM_ROOT, '').replaceAll(FROM_EMPTY_FOLDER, ''))}.`,
    {
      next: 'Repair the filter, then try again.',
      command: `git config --show-origin --get-regexp ${shellQuote('^filter\\.')}`,
    },
  );
}

export function missingFilterProgram(program: string): Refusal {
  const name = explainOutput(program);
  return new Refusal(
    'filter_program_missing',
    `Files in this repository need a git filter whose program, ${name}, was not found.`,
    {
      next: `Install ${name}. If it is installed, restart the daemon from a shell that has it on its PATH.`,
      command: 'lazy daemon restart',
    },
  );
}

function commandsOf(settings: Settings, name: string): [stage: string, command: string][] {
  return STAGES.flatMap((stage): [string, string][] => {
    const command = settings.get(`filter.${name}.${stage}`)?.trim();
    return command ? [[stage, command]] : [];
  });
}
