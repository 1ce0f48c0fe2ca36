import { TERMINAL_READY, type TerminalSize } from '../../shared/link';
import { shellQuote } from '../../shared/shell-quote';

interface Staging {
  command: readonly string[];
  variables: NodeJS.ProcessEnv;
  worktree: string;
  size: TerminalSize;
  /** Gets the id of the terminal's session. */
  sessionFile: string;
}

/** A script that gives a process from outside what the supervisor gives its own, and becomes the command. */
export function terminalScript({
  command,
  variables,
  worktree,
  size,
  sessionFile,
}: Staging): string {
  const settings = Object.entries(variables)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) =>
      // Through `command`, a variable that this shell keeps read-only does not end it.
      value === undefined ? `unset ${name}` : `command export ${name}=${shellQuote(value)}`,
    );
  return [
    // The variables may be secret.
    'rm -f "$0" 2>/dev/null',
    `echo $$ >${shellQuote(sessionFile)}`,
    `stty cols ${size.columns} rows ${size.rows} 2>/dev/null`,
    `printf %s ${shellQuote(TERMINAL_READY)}`,
    `cd ${shellQuote(worktree)} || exit`,
    ...settings,
    `command -v ${shellQuote(command[0] ?? '')} >/dev/null || {`,
    `  printf '%s: not found in the container\\n' ${shellQuote(command[0] ?? '')}; exit 127`,
    '}',
    `exec ${command.map(shellQuote).join(' ')}`,
    '',
  ].join('\n');
}
