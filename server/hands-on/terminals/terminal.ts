import type { TerminalSize } from '../../../shared/link';
import type { TerminalEnd, TerminalView } from '../../../shared/protocol/terminals';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { SERVICES_PLACE } from '../../../shared/terminal';
import { Feed, type FeedReader } from './feed';
import type { Occupant } from './program';
import { endOf, type TerminalProcess } from './terminal-process';

const SCREEN_BYTES_PER_MS = 4096;
const MOST_UNSENT_INPUT = 4 * 1024 * 1024;
/** How long a detached terminal lasts with nobody attached. One that holds its task allows for a reload. */
const UNWATCHED_MS = { shell: 2 * 60 * 60 * 1000, pair: 10_000, chat: 10_000 };

export type TaskAbout = Omit<TerminalView, 'end'>;
export interface BuilderAbout {
  id: string;
  task: null;
  kind: 'builder';
  lifetime: 'connection';
}

interface Parts<About> {
  about: About;
  wiring: 'screen' | 'pipes';
  process: TerminalProcess;
  occupant: Occupant;
  onUnwatched: () => void;
}

/** One open terminal, from its process's start until it is closed. */
export class Terminal<About extends TaskAbout | BuilderAbout = TaskAbout | BuilderAbout> {
  /** Never rejects. */
  readonly ended: Promise<TerminalEnd>;

  private readonly feeds: Record<'stdout' | 'stderr', Feed>;
  private end: TerminalEnd | null = null;
  private cause: Problem | null = null;
  private viewers = 0;
  private readonly closing = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts<About>) {
    const { about, wiring, process } = parts;
    const options = {
      unread: about.lifetime === 'connection' ? 'wait' : 'drop',
      bytesPerMs:
        wiring === 'pipes' && about.lifetime === 'connection' ? Infinity : SCREEN_BYTES_PER_MS,
    } as const;
    this.feeds = {
      stdout: new Feed(process.stdout, options),
      stderr: new Feed(process.stderr, options),
    };
    this.ended = this.runToEnd();
    this.countDown();
  }

  get view(): About & Pick<TerminalView, 'end'> {
    return { ...this.parts.about, end: this.end };
  }

  attach(output: 'stdout' | 'stderr', from: number): FeedReader {
    const reader = this.feeds[output].join(from);
    this.viewers += 1;
    clearTimeout(this.timer);
    let isAttached = true;
    const leave = (): void => {
      if (!isAttached) return;
      isAttached = false;
      reader.leave();
      if (--this.viewers === 0) this.countDown();
    };
    return { ...reader, leave };
  }

  /** Input for a terminal that has ended is dropped, as a key pressed a moment too late is. */
  async write(bytes: Buffer, then: 'end' | 'more'): Promise<void> {
    const { input } = this.parts.process;
    if (!input.writable) return;
    if (this.end === null) this.parts.occupant.onInput?.(bytes);
    if (input.writableLength > MOST_UNSENT_INPUT) {
      throw new Refusal('terminal_full', 'The terminal has 4 MiB of input that it has not read.', {
        next: 'Wait for the answer to each write before sending the next.',
      });
    }
    const written = new Promise((resolve) => input.write(bytes, resolve));
    if (then === 'end' && this.parts.wiring === 'pipes') input.end();
    await written;
  }

  resize(size: TerminalSize): Promise<void> {
    return this.end === null ? this.parts.process.resize(size) : Promise.resolve();
  }

  onClose(listener: () => void): void {
    this.closing.signal.addEventListener('abort', listener, { once: true });
  }

  /** `cause` is for a close that its person did not ask for. */
  async close(cause: Problem | null = null): Promise<TerminalEnd> {
    this.cause ??= cause;
    this.closing.abort();
    clearTimeout(this.timer);
    for (const feed of Object.values(this.feeds)) feed.stopWaiting();
    if (this.end === null) await this.parts.process.kill();
    return this.ended;
  }

  private async runToEnd(): Promise<TerminalEnd> {
    const { about, process, occupant } = this.parts;
    const { stopped } = occupant;
    const hangUp = (): void => void process.kill();
    stopped?.addEventListener('abort', hangUp);
    if (stopped?.aborted) hangUp();
    const exit = await process.exited;
    stopped?.removeEventListener('abort', hangUp);
    const end: TerminalEnd = { ...endOf(exit, about.task), turn: null };
    if (stopped?.aborted) end.problem = problemOf(stopped.reason);
    end.problem ??= this.cause;
    try {
      end[about.kind === 'builder' ? 'conversation' : 'turn'] = await occupant.leave(exit);
    } catch (error) {
      end.problem = problemOf(error);
    }
    this.end = end;
    if (this.viewers === 0 && this.timer === undefined) this.countDown();
    return end;
  }

  private countDown(): void {
    const { onUnwatched } = this.parts;
    const about: TaskAbout | BuilderAbout = this.parts.about;
    const isForGood = about.kind === 'shell' && about.place === SERVICES_PLACE && this.end === null;
    if (about.lifetime === 'connection' || isForGood || this.closing.signal.aborted) return;
    this.timer = setTimeout(onUnwatched, UNWATCHED_MS[about.kind]).unref();
  }
}
