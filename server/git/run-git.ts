import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { PassThrough, type Readable } from 'node:stream';
import { Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import type { Variables } from '../home/pick-environment';
import { withConfig, type GitConfig } from './environment';
import { explainOutput } from './explain-output';

export interface RunOptions {
  /** The exit codes that are answers rather than failures. Only 0 by default. */
  expect?: readonly number[];
  input?: string | Buffer;
  timeoutMs?: number;
  /** Like `timeoutMs`, but counted from the last thing that git printed. */
  silenceMs?: number;
  /** Ends git and its children, and rejects with the signal's reason. */
  signal?: AbortSignal;
  maxBytes?: number;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

export class GitError extends Error {
  override readonly name = 'GitError';
  /** Git's own words, safe to show. */
  readonly detail: string;

  constructor(
    command: string,
    readonly reason: 'exit' | 'timeout' | 'too_much_output',
    readonly stderr: string,
  ) {
    const detail = reason === 'exit' ? explainOutput(stderr) : STOPPED_BECAUSE[reason];
    super(`git ${command} failed: ${detail}`);
    this.detail = detail;
  }
}

const STOPPED_BECAUSE = {
  timeout: 'it did not finish in time',
  too_much_output: 'it printed more than lazy can hold',
};
const DEFAULT_MAX_BYTES = 256 * 1024 * 1024;
const STDERR_TAIL = 16 * 1024;

/** Git in one folder with one environment, which starts as `gitEnvironment`. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Variables,
  ) {}

  with(changes: { cwd?: string; env?: Variables; config?: GitConfig }): Git {
    const env = withConfig({ ...this.env, ...changes.env }, changes.config ?? {});
    return new Git(changes.cwd ?? this.cwd, env);
  }

  withIndex(file: string): Git {
    return this.with({ env: { GIT_INDEX_FILE: file } });
  }

  run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    const { expect = [0], input, timeoutMs, silenceMs, signal } = options;
    const { maxBytes = DEFAULT_MAX_BYTES } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const { child, stderr } = this.start(args, input);
      const fail = (reason: GitError['reason']): void =>
        reject(new GitError(args[0] ?? '', reason, stderr()));
      const stop = (reason: GitError['reason']): void => {
        endGroup(child);
        fail(reason);
      };
      const [deadline, silence] = [timeoutMs, silenceMs].map((ms) =>
        ms === undefined ? undefined : setTimeout(stop, ms, 'timeout'),
      );
      const abort = (): void => {
        endGroup(child);
        reject(signal?.reason as Error);
      };
      signal?.addEventListener('abort', abort);
      child.stderr.on('data', () => silence?.refresh());

      const chunks: Buffer[] = [];
      let size = 0;
      child.stdout.on('data', (chunk: Buffer) => {
        silence?.refresh();
        size += chunk.length;
        if (size > maxBytes) stop('too_much_output');
        else chunks.push(chunk);
      });
      child.on('error', (error) => reject(this.explainStartFailure(error)));
      child.on('close', (code) => {
        clearTimeout(deadline);
        clearTimeout(silence);
        signal?.removeEventListener('abort', abort);
        if (code === null || !expect.includes(code)) fail('exit');
        else resolve({ code, stdout: Buffer.concat(chunks), stderr: stderr() });
      });
    });
  }

  /** The output without its last newline. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    const { stdout } = await this.run(args, options);
    return stdout.toString().replace(/\n$/, '');
  }

  /** The stream ends only if git succeeds, and destroying it ends git. */
  stream(args: readonly string[]): Readable {
    const output = new PassThrough();
    const { child, stderr } = this.start(args, undefined);
    child.stdout.pipe(output, { end: false });
    child.on('error', (error) => output.destroy(this.explainStartFailure(error)));
    child.on('close', (code) => {
      if (code === 0) output.end();
      else output.destroy(new GitError(args[0] ?? '', 'exit', stderr()));
    });
    output.on('close', () => endGroup(child));
    return output;
  }

  private start(
    args: readonly string[],
    input: RunOptions['input'],
  ): { child: ChildProcessWithoutNullStreams; stderr: () => string } {
    // In a session of its own git has no terminal to prompt on, and can be ended with its children.
    const child = spawn('git', args, { cwd: this.cwd, env: this.env, detached: true });
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-STDERR_TAIL);
    });
    child.stdin.on('error', () => {
      // Git stopped reading, and its exit code says why.
    });
    child.stdin.end(input);
    return { child, stderr: () => stderr };
  }

  private explainStartFailure(error: Error): Error {
    if (errorCode(error) !== 'ENOENT') return error;
    if (!existsSync(this.cwd)) {
      return new Refusal('folder_missing', `The folder ${this.cwd} no longer exists.`, {
        next: 'Put it back, or run lazy from where the project is now.',
      });
    }
    return new Refusal('git_missing', "git is not on the daemon's PATH.", {
      next: 'Install git 2.38 or later, then restart the daemon.',
      command: 'lazy daemon restart',
    });
  }
}

function endGroup(child: ChildProcessWithoutNullStreams): void {
  child.stdout.destroy();
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  try {
    // Not SIGKILL, so that git removes its lock files.
    process.kill(-child.pid, 'SIGTERM');
  } catch {
    // It ended by itself in the meantime.
  }
}
