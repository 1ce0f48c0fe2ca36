import { spanText } from './time-text';

export const SILENCE_STEP_MS = 15_000;

/** Tells a watcher how long a task has printed nothing, so that slow can be told from stuck. */
export class Silence {
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly tell: (words: string) => void) {}

  /** Counts from now. */
  restart(): void {
    this.stop();
    const since = Date.now();
    this.timer = setInterval(
      () => this.tell(`No output for ${spanText(Date.now() - since)}.`),
      SILENCE_STEP_MS,
    );
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
