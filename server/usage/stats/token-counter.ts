import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Log } from '../../home/log';

const IDLE_MS = 20_000;
const TEXT_LIMIT_MS = 30_000;

/** Counts tokens in a thread, which holds a large vocabulary and so lives only while there is work. */
export class TokenCounter {
  private worker: Worker | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly closing = new AbortController();

  constructor(
    private readonly script: string,
    private readonly log: Pick<Log, 'error'>,
    private readonly idleMs = IDLE_MS,
  ) {}

  get isRunning(): boolean {
    return this.worker !== null;
  }

  /** One text at a time. Null if it could not be measured. */
  async measure(text: string): Promise<number | null> {
    if (this.closing.signal.aborted) return null;
    clearTimeout(this.idleTimer);
    const waiting = new AbortController();
    const giveUp = (): void => waiting.abort();
    const limit = setTimeout(giveUp, TEXT_LIMIT_MS);
    this.closing.signal.addEventListener('abort', giveUp);
    try {
      this.worker ??= this.start();
      this.worker.postMessage(text);
      const [tokens] = (await once(this.worker, 'message', { signal: waiting.signal })) as [number];
      this.idleTimer = setTimeout(() => this.stop(), this.idleMs).unref();
      return tokens;
    } catch (error) {
      this.log.error("A tool's result could not be measured", error);
      this.stop();
      return null;
    } finally {
      clearTimeout(limit);
      this.closing.signal.removeEventListener('abort', giveUp);
    }
  }

  close(): void {
    this.closing.abort();
    this.stop();
  }

  private start(): Worker {
    const worker = new Worker(this.script, {
      env: {},
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 },
    });
    // `measure` logs the fault. Without a listener, one between two texts would end the daemon.
    worker.on('error', () => {
      if (this.worker === worker) this.worker = null;
    });
    return worker;
  }

  private stop(): void {
    clearTimeout(this.idleTimer);
    void this.worker?.terminate();
    this.worker = null;
  }
}
