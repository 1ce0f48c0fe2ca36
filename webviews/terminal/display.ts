import type { TerminalSize } from '../../shared/link';
import { messageOf, type Problem } from '../../shared/refusal';
import { Cell } from '../data/cell';
import type { Platform } from '../platform/platform';
import type { Keyboard, Screen } from './screen';

/** How far the reader may get ahead of a screen that somebody is looking at. */
const LEAD_BYTES = 64 * 1024;
/** How much waits for a screen that nobody is looking at. */
const KEPT_BYTES = 2 * 1024 * 1024;

/** A question in `replayed` output has had its answer, or no longer waits for one. */
export type Age = 'live' | 'replayed';

export interface DisplayOwner extends Keyboard {
  /** The person has shown, resized or focused the screen, which now has this size. */
  onUsed(size: TerminalSize): void;
}

/** A screen and what it has yet to show. It outlives the component that it is mounted in. */
export class Display {
  /** Set if xterm could not be fetched. */
  readonly problem = new Cell<Problem | null>(null);
  private readonly element = document.createElement('div');
  private readonly sizes = new ResizeObserver(() => this.settle());
  private readonly disposal = new AbortController();
  private screen: Screen | null = null;
  private waiting: { bytes: Uint8Array; age: Age }[] = [];
  private waitingBytes = 0;
  private writing: Age | null = null;
  private wake = (): void => undefined;
  private wantsFocus = false;
  private options = { screenReaderMode: false };

  /** Without an owner it is read-only. */
  constructor(
    private readonly platform: Platform,
    private readonly owner: DisplayOwner | null,
  ) {
    const { signal } = this.disposal;
    this.element.className = 'terminal-screen';
    this.element.addEventListener('focusin', () => this.fit());
    document.addEventListener('visibilitychange', () => this.wake(), { signal });
    signal.addEventListener('abort', () => this.wake());
  }

  /** Shows it in `frame` until the returned function is called. */
  mount(frame: HTMLElement): () => void {
    frame.append(this.element);
    import('./screen').then(
      (module) => this.show(module.Screen),
      (error: unknown) =>
        this.problem.set({
          code: 'page_fault',
          message: `The terminal could not be shown: ${messageOf(error)}`,
          remedy: { next: 'Reload the page. What runs in it carries on.' },
        }),
    );
    return () => {
      if (this.element.parentElement === frame) this.element.remove();
    };
  }

  /**
   * Resolves when there is room for more. A browser slows a hidden page's timers, and with them
   * xterm, so there the oldest output gives way and the program is not held up.
   */
  async print(output: Uint8Array | string, age: Age): Promise<void> {
    const bytes = typeof output === 'string' ? new TextEncoder().encode(output) : output;
    if (bytes.length === 0) return;
    this.waiting.push({ bytes, age: this.screen === null ? 'replayed' : age });
    this.waitingBytes += bytes.length;
    while (this.waitingBytes > KEPT_BYTES)
      this.waitingBytes -= this.waiting.shift()?.bytes.length ?? 0;
    void this.drain();
    while (this.waitingBytes > LEAD_BYTES && this.screen !== null && !document.hidden)
      await new Promise<void>((resolve) => (this.wake = resolve));
  }

  /** Now, or when it is next shown. */
  focus(): void {
    this.wantsFocus = this.screen === null || this.element.clientHeight === 0;
    if (this.wantsFocus) return;
    this.screen?.focus();
    this.element.closest('section')?.scrollIntoView({ block: 'nearest' });
  }

  /** Takes the size of its frame. */
  fit(): void {
    if (this.screen === null || this.element.clientHeight === 0) return;
    this.screen.fit();
    this.owner?.onUsed(this.screen.size);
  }

  /** Takes a size that was chosen elsewhere. */
  resize(size: TerminalSize): void {
    this.screen?.resize(size);
  }

  configure(options: Display['options']): void {
    this.options = options;
    this.screen?.configure(options);
  }

  dispose(): void {
    this.sizes.disconnect();
    this.screen?.dispose();
    this.screen = null;
    this.disposal.abort();
    this.element.remove();
  }

  private show(Loaded: typeof Screen): void {
    // xterm measures its font in the page.
    if (!this.element.isConnected || this.disposal.signal.aborted) return;
    const { owner } = this;
    this.screen ??= new Loaded(
      this.element,
      this.platform,
      owner && {
        onInput: (data) => owner.onInput(data),
        onAnswer: (data) => this.writing !== 'replayed' && owner.onAnswer(data),
      },
    );
    this.screen.configure(this.options);
    this.sizes.observe(this.element);
    this.settle();
    void this.drain();
  }

  private settle(): void {
    this.fit();
    if (this.wantsFocus) this.focus();
  }

  private async drain(): Promise<void> {
    if (this.writing !== null) return;
    while (this.screen !== null && this.waiting[0] !== undefined) {
      const { screen } = this;
      const { age } = this.waiting[0];
      const other = this.waiting.findIndex((piece) => piece.age !== age);
      const pieces = this.waiting.splice(0, other === -1 ? Infinity : other);
      for (const { bytes } of pieces) this.waitingBytes -= bytes.length;
      this.writing = age;
      this.wake();
      await Promise.all(pieces.map(({ bytes }) => screen.write(bytes)));
    }
    this.writing = null;
  }
}
