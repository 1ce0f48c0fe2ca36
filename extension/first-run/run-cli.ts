import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { type Problem, Refusal } from '../../shared/refusal';

/** Runs the bundled CLI on the editor's own Node, and returns what it prints under `--json`. */
export async function runCli(
  bundles: string,
  args: readonly string[],
  log: (line: string) => void,
): Promise<unknown> {
  const child = spawn(process.execPath, [join(bundles, 'cli.js'), ...args, '--json'], {
    cwd: bundles,
    // NODE_OPTIONS is meant for the user's own project, and may load anything.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined, NO_COLOR: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  createInterface(child.stderr).on('line', log);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode === 0) return JSON.parse(output);
  if (output.startsWith('{')) throw Refusal.from((JSON.parse(output) as { error: Problem }).error);
  throw new Refusal('command_died', `"lazy ${args.join(' ')}" ended without an answer.`, {
    next: 'The Output panel has what it printed. Try again.',
  });
}
