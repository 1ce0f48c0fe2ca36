import { execFile, spawn } from 'node:child_process';
import { Duplex, type Readable } from 'node:stream';
import { TERMINAL_READY } from '../../shared/link';
import { oneLine } from '../../shared/plain-text';
import { messageOf, Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import type { Variables } from '../home/pick-environment';
import type { StartedTerminal } from './runner';

const IS_LINUX = process.platform === 'linux';
const START_TIMEOUT_MS = 60_000;

/** Runs a staged script on a terminal of `script`'s, since Node has none of its own. */
export async function startOnHostTerminal(
  command: string[],
  variables: Variables,
): Promise<StartedTerminal> {
  const env = { ...variables, SHELL: '/bin/sh' };
  // The terminal's name comes first, since a resize needs it.
  const line = `tty; exec ${command.map(shellQuote).join(' ')}`;
  const [program, args] = IS_LINUX
    ? ['script', ['-qefc', line, '/dev/null']]
    : // BSD's will not read from a socket, which is what Node's pipes are.
      ['bash', ['-c', 'exec script -q /dev/null sh -c "$0" < <(cat 2>/dev/null)', line]];
  const child = spawn(program, args, { cwd: '/', env, detached: true });
  let complaint = '';
  child.once('error', (error) => (complaint = messageOf(error)));
  child.stderr.on('data', (chunk: Buffer) => (complaint ||= chunk.toString()));
  // A key that is pressed as it ends is dropped.
  child.stdin.on('error', () => undefined);
  const exitCode = new Promise<number | null>((resolve) => child.once('close', resolve));

  const timer = setTimeout(() => child.kill('SIGKILL'), START_TIMEOUT_MS);
  const device = await untilReady(child.stdout).finally(() => clearTimeout(timer));
  if (device === null) {
    await exitCode;
    const cause = oneLine(complaint).slice(0, 500) || 'it did not answer';
    throw new Refusal('terminal_failed', `The terminal did not open: ${cause}`, {
      next: 'With runner.type = "host" it needs the program "script", from util-linux.',
    });
  }

  const stream = new Duplex({
    read: () => child.stdout.resume(),
    write: (chunk: Buffer, _encoding, done) => void child.stdin.write(chunk, () => done()),
    destroy(_error, done) {
      // The end of `script` hangs the terminal up.
      child.kill('SIGKILL');
      child.stdout.destroy();
      done(null);
    },
  });
  child.stdout.on('data', (chunk: Buffer) => stream.push(chunk) || child.stdout.pause());
  child.stdout.once('close', () => stream.push(null));
  stream.once('end', () => void exitCode.then(() => stream.destroy()));
  return {
    stream,
    resize: ({ columns, rows }) =>
      new Promise((resolve) => {
        const size = ['cols', String(columns), 'rows', String(rows)];
        // It fails when the command has just ended.
        execFile('stty', [IS_LINUX ? '-F' : '-f', device, ...size], { env }, () => resolve());
      }),
    exitCode,
  };
}

/** Gives the line that precedes the staged script's mark, and leaves the rest unread. */
function untilReady(output: Readable): Promise<string | null> {
  return new Promise((resolve) => {
    let seen = Buffer.alloc(0);
    const onData = (chunk: Buffer): void => {
      seen = Buffer.concat([seen, chunk]);
      const at = seen.indexOf(TERMINAL_READY);
      if (at === -1) return;
      output.pause().off('data', onData);
      if (at + 1 < seen.length) output.unshift(seen.subarray(at + 1));
      resolve(seen.subarray(0, at).toString().trim());
    };
    output.on('data', onData).once('close', () => resolve(null));
  });
}
