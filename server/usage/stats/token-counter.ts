import { type ChildProcess, fork } from 'node:child_process';
import type { Log } from '../../home/log';

const IDLE_MS = 20_000;
const TEXT_LIMIT_MS = 30_000;

/**
 * Counts tokens in a process that lives only while there is work. A thread would leave the memory
 * of its vocabulary in the daemon after it had ended.
 */
export class TokenCounter {
  private child: ChildProcess | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private answer: ((outcome: number | Error) => void) | null = null;
  private isClosed = false;

  constructor(
    private readonly script: string,
    private readonly log: Pick<Log, 'error'>,
    private readonly idleMs = IDLE_MS,
  ) {}

  get isRunning(): boolean {
    return this.child !== null;
  }

  /** One text at a time. Null if it could not be measured. */
  async measure(text: string): Promise<number | null> {
    if (this.isClosed) return null;
    clearTimeout(this.idleTimer);
    const limit = setTimeout(() => this.stop('It took too long.'), TEXT_LIMIT_MS);
    try {
      const tokens = await new Promise<number>((resolve, reject) => {
        this.answer = (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome));
        (this.child ??= this.start()).send(text);
      });
      this.idleTimer = setTimeout(() => this.stop('It was idle.'), this.idleMs).unref();
      return tokens;
    } catch (error) {
      this.log.error("A tool's result could not be measured", error);
      return null;
    } finally {
      clearTimeout(limit);
      this.answer = null;
    }
  }

  close(): void {
    this.isClosed = true;
    this.stop('The daemon is stopping.');
  }

  private start(): ChildProcess {
    const child = fork(this.script, {
      // The daemon's own variables may hold credentials. This one makes an editor's program Node.
      env: { ELECTRON_RUN_AS_NODE: '1' },
      execArgv: ['--max-semi-space-size=2', '--max-old-space-size=256'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const onLoss = (cause: string): void => {
      if (this.child === child) this.stop(cause);
    };
    return child
      .on('message', (tokens) => this.child === child && this.answer?.(Number(tokens)))
      .on('error', ({ message }) => onLoss(message))
      .on('exit', (code, signal) => onLoss(`The tokenizer ended with ${signal ?? code}.`));
  }

  private stop(cause: string): void {
    const { child } = this;
    this.child = null;
    clearTimeout(this.idleTimer);
    child?.kill('SIGKILL');
    this.answer?.(new Error(cause));
  }
}
