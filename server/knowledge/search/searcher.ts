import { type ChildProcess, fork } from 'node:child_process';
import { type Problem, Refusal } from '../../../shared/refusal';
import type { SqliteDriver } from '../../home/sqlite-driver';
import { cancelled, daemonStopping } from '../../jobs/refusals';
import type { HitPage, SearchRequest } from './run-query';
import { TIME_LIMIT_MS, tooSlow } from './time-limit';

/** Two, so that one slow query does not keep everybody else from searching. */
const PROCESSES = 2;
const IDLE_MS = 120_000;
/** Most queries that are given up, as at each key press, end sooner than a process starts. */
const GRACE_MS = 250;

export interface SearcherOrder {
  driver: SqliteDriver;
  path: string;
  request: SearchRequest;
}

export type SearcherAnswer = { page: HitPage } | { problem: Problem } | { fault: string };

interface SearcherOptions extends Omit<SearcherOrder, 'request'> {
  script: string;
}

/**
 * Runs queries in processes that live only while people search. A thread could not be ended in the
 * middle of a call to SQLite.
 */
export class Searcher {
  private readonly children = new Set<ChildProcess>();
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  private isClosed = false;

  constructor(private readonly options: SearcherOptions) {}

  async run(request: SearchRequest, signal: AbortSignal): Promise<HitPage> {
    if (this.running < PROCESSES) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      if (this.isClosed) throw daemonStopping();
      if (signal.aborted) throw cancelled();
      const answer = await this.ask(this.takeChild(), request, signal);
      if ('page' in answer) return answer.page;
      throw 'problem' in answer ? Refusal.from(answer.problem) : new Error(answer.fault);
    } finally {
      const next = this.waiting.shift();
      if (next === undefined) this.running--;
      else next();
    }
  }

  /** Resolves once no process has the store open. */
  async close(): Promise<void> {
    this.isClosed = true;
    const exits = [...this.children].map((child) => {
      this.end(child);
      return new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    });
    await Promise.all(exits);
  }

  private ask(
    child: ChildProcess,
    request: SearchRequest,
    signal: AbortSignal,
  ): Promise<SearcherAnswer> {
    const { driver, path } = this.options;
    return new Promise((resolve, reject) => {
      const timers = [setTimeout(() => fail(tooSlow()), TIME_LIMIT_MS)];
      const onAbort = (): void => void timers.push(setTimeout(() => fail(cancelled()), GRACE_MS));
      const onExit = (code: number | null, cause: string | null): void =>
        fail(
          this.isClosed ? daemonStopping() : new Error(`The search ended with ${cause ?? code}.`),
        );
      const stopListening = (): void => {
        timers.forEach(clearTimeout);
        signal.removeEventListener('abort', onAbort);
        child.off('message', onAnswer).off('exit', onExit).off('error', fail);
      };
      const fail = (error: Error): void => {
        stopListening();
        this.end(child);
        reject(error);
      };
      const onAnswer = (answer: SearcherAnswer): void => {
        stopListening();
        this.idle.set(child, setTimeout(() => this.end(child), IDLE_MS).unref());
        resolve(answer);
      };
      signal.addEventListener('abort', onAbort);
      child.on('message', onAnswer).on('exit', onExit).on('error', fail);
      child.send({ driver, path, request } satisfies SearcherOrder);
    });
  }

  private takeChild(): ChildProcess {
    // The one that was used last, so that a spare one runs out its time.
    const rested = [...this.idle.keys()].at(-1);
    if (rested !== undefined) {
      this.wake(rested);
      return rested;
    }
    const child = fork(this.options.script, {
      // The daemon's own variables may hold credentials. This one makes an editor's program Node.
      env: { ELECTRON_RUN_AS_NODE: '1' },
      execArgv: ['--max-old-space-size=512'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const forget = (): void => {
      this.end(child);
      this.children.delete(child);
    };
    this.children.add(child);
    return child.on('exit', forget).on('error', forget);
  }

  private wake(child: ChildProcess): void {
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
  }

  private end(child: ChildProcess): void {
    this.wake(child);
    // Without an id it never started.
    if (child.pid !== undefined) child.kill('SIGKILL');
  }
}
