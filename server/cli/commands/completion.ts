import { basename } from 'node:path';
import { Argument, type Command, type Option } from 'commander';
import { TASK_ACTIONS } from '../../../shared/task-actions';
import { type Connected, connectIfRunning } from '../../client/connect';
import { locateProject } from '../../client/project';
import { findLogin } from '../../client/remote/logins';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

/** Each script asks `lazy __complete`, and falls back on file names when that offers nothing. */
const SCRIPTS: Record<string, string> = {
  bash: `_lazy() {
  local IFS=$'\\n'
  COMPREPLY=($(lazy __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _lazy lazy`,
  zsh: `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
_lazy() {
  local -a found
  found=(\${(f)"$(lazy __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _lazy lazy`,
  fish: `complete -c lazy -f -a '(lazy __complete -- (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null)'
complete -c lazy -l prompt-file -r -F`,
};
const SHELLS = Object.keys(SCRIPTS);
const REMOTE_PATIENCE_MS = 5000;

export const completionCommands: Register = (program, action) => {
  const completion = program
    .command('completion')
    .description('print a shell completion script')
    .addArgument(new Argument('[shell]', 'by default, your own').choices(SHELLS))
    .addHelpText('after', '\nIn ~/.bashrc or ~/.zshrc:\n  eval "$(lazy completion)"')
    .action(
      action(async (session, named: string | undefined, flags: Record<string, boolean>) => {
        const shell =
          named ?? SHELLS.find((name) => flags[name]) ?? basename(process.env.SHELL ?? '');
        const script = SCRIPTS[shell];
        if (script === undefined) {
          throw new UsageError(`Name a shell: ${SHELLS.join(', ')}.`, {
            next: 'For example:',
            command: 'lazy completion bash',
          });
        }
        await session.print({ shell, script }, () => script);
      }),
    );
  for (const shell of SHELLS) completion.option(`--${shell}`, `the same as naming ${shell}`);

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(
      action(async (session, words: string[]) => {
        const typed = words.at(-1) ?? '';
        const found = await candidates(session, program, words.slice(0, -1), typed);
        const matching = found.filter((candidate) => candidate.startsWith(typed));
        await session.print(matching, () => matching.join('\n'));
      }),
    );
};

async function candidates(
  session: Session,
  program: Command,
  before: string[],
  typed: string,
): Promise<readonly string[]> {
  let command = program;
  let awaiting: Option | undefined;
  let folder = session.folder;
  let position = 0;
  for (const word of before) {
    if (awaiting !== undefined) {
      if (awaiting.short === '-C') folder = word;
      awaiting = undefined;
    } else if (word.startsWith('-')) {
      awaiting = command.options.find(
        (option) => option.required && [option.long, option.short].includes(word),
      );
    } else {
      const child = command.commands.find((candidate) => candidate.name() === word);
      if (child === undefined) position += 1;
      else command = child;
    }
  }

  const help = command.createHelp();
  if (awaiting !== undefined) return awaiting.argChoices ?? [];
  if (typed.startsWith('-')) {
    return help.visibleOptions(command).flatMap((option) => option.long ?? option.short ?? []);
  }
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((child) => child.name());

  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  if (argument?.name().startsWith('task')) return taskCodes(session, folder, command.name());
  return argument?.argChoices ?? [];
}

/** Pressing Tab never starts a daemon. */
async function taskCodes(session: Session, folder: string, verb: string): Promise<string[]> {
  const found = await reach(session.home, folder);
  if (found === null) return [];
  try {
    const tasks = await found.client.all('lazy/tasks/list', {
      filter: verb === 'reopen' ? 'all' : 'open',
    });
    const wanted = TASK_ACTIONS.find((name) => name === verb);
    return tasks
      .filter((task) => wanted === undefined || task.actions.includes(wanted))
      .map((task) => task.code);
  } finally {
    found.client.close();
  }
}

async function reach(home: string, folder: string): Promise<Connected | null> {
  const { env } = process;
  const login = findLogin(home, folder, env);
  if (login === null) return connectIfRunning(locateProject(home, folder, 'existing').layout, 1000);
  const { connectToTeam } = await import('../../client/remote/connect-to-team');
  return connectToTeam(login.origin, {
    home,
    env,
    signal: AbortSignal.timeout(REMOTE_PATIENCE_MS),
  });
}
