import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { shellQuote } from '../../../shared/shell-quote';
import type { Variables } from '../../home/pick-environment';
import { unlessMissing } from '../disk';
import type { Git } from '../run-git';

export interface ShellResult {
  succeeded: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

interface CommandOptions {
  env?: Variables;
  inputFile?: string;
}

const OUTPUT_TAIL = 16 * 1024;

/**
 * Runs git commands in a process group that is known before the first one starts,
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
  git(args: readonly string[], options: CommandOptions = {}): Promise<ShellResult> {
    return this.run(args, this.commandLine(args, options));
  }

  /**
   * Also runs `query` meanwhile, which costs less from here than a process of the daemon's own.
   * Its output passes through `file`, and is null if anything went wrong.
   */
  async gitAndQuery(
    args: readonly string[],
    options: CommandOptions,
    query: { args: readonly string[]; file: string },
  ): Promise<ShellResult & { answer: Buffer | null }> {
    const ask = `git ${query.args.map(shellQuote).join(' ')} </dev/null && printf ${this.endMark}`;
    const line = `${this.commandLine(args, options)} & (${ask}) >${shellQuote(query.file)}; wait $!`;
    const result = await this.run(args, line);
    const output = await unlessMissing(readFile(query.file));
    const isWhole = output?.subarray(-this.endMark.length).toString() === this.endMark;
    return { ...result, answer: isWhole ? output.subarray(0, -this.endMark.length) : null };
  }

  /** Whoever needs the shell to be gone waits on its lock. */
  close(): void {
    this.child.stdin.end();
  }

  private commandLine(
    args: readonly string[],
    { env = {}, inputFile = '/dev/null' }: CommandOptions,
  ): string {
    const variables = Object.entries(env)
      .filter(([name, value]) => this.env[name] !== value)
      .map(([name, value]) => `${name}=${shellQuote(value)}`);
    const words = [...variables, 'git', ...args.map(shellQuote)];
    return `${words.join(' ')} <${shellQuote(inputFile)} 2>&1`;
  }

  private run(args: readonly string[], line: string): Promise<ShellResult> {
    this.output = '';
    this.child.stdin.write(`${line}; echo "${this.endMark} $?"\n`);
    return new Promise((resolve, reject) => {
      this.onChange = () => {
        const [output = '', status] = this.output.split(`${this.endMark} `);
        if (status?.includes('\n')) resolve({ succeeded: status.startsWith('0\n'), output });
        else if (this.hasEnded) reject(new Error(`git ${args[0] ?? ''} was killed.`));
      };
      this.onChange();
    });
  }
}
