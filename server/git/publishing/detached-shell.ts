import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { shellQuote } from '../../../shared/shell-quote';
import type { Variables } from '../../home/pick-environment';
import type { Git } from '../run-git';

export interface ShellResult {
  succeeded: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

const OUTPUT_TAIL = 16 * 1024;

/**
 * Runs git commands one at a time in a process group that is known before the first one starts,
 * so that a lock can name it. If the daemon dies, the current command finishes and the shell ends.
 */
export class DetachedShell {
  private readonly endMark = randomUUID();
  private output = '';
  private hasEnded = false;
  private onChange: () => void = () => undefined;

  private constructor(
    private readonly child: ChildProcessByStdio<Writable, Readable, null>,
    private readonly env: Variables,
    readonly group: number,
  ) {
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.output = (this.output + text).slice(-OUTPUT_TAIL);
      this.onChange();
    });
    child.on('close', () => {
      this.hasEnded = true;
      this.onChange();
    });
    child.stdin.on('error', () => {
      // The shell was killed, which `run` reports once it has closed.
    });
  }

  static async start(git: Git): Promise<DetachedShell> {
    const child = spawn('/bin/sh', [], {
      cwd: git.cwd,
      env: git.env,
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    await once(child, 'spawn');
    if (child.pid === undefined) throw new Error('The shell started without a process id.');
    return new DetachedShell(child, git.env, child.pid);
  }

  /** Rejects if the shell was killed, in which case nobody knows how far git got. */
  git(
    args: readonly string[],
    { env = {}, inputFile = '/dev/null' }: { env?: Variables; inputFile?: string } = {},
  ): Promise<ShellResult> {
    const words = [
      ...Object.entries(env)
        .filter(([name, value]) => this.env[name] !== value)
        .map(([name, value]) => `${name}=${shellQuote(value)}`),
      'git',
      ...args.map(shellQuote),
    ];
    this.output = '';
    this.child.stdin.write(
      `${words.join(' ')} <${shellQuote(inputFile)} 2>&1; echo "${this.endMark} $?"\n`,
    );
    return new Promise((resolve, reject) => {
      this.onChange = () => {
        const [output = '', status] = this.output.split(`${this.endMark} `);
        if (status?.includes('\n')) resolve({ succeeded: status.startsWith('0\n'), output });
        else if (this.hasEnded) reject(new Error(`git ${args[0] ?? ''} was killed.`));
      };
      this.onChange();
    });
  }

  async close(): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.child.stdin.end();
    await once(this.child, 'exit');
  }
}
