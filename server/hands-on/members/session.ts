import { Refusal } from '../../../shared/refusal';
import type { Holder } from '../../../shared/task-actions';
import type { Environment } from '../../runner/environment';

export const OPEN_ANOTHER = { next: 'Your edits to the files are kept. Open a new terminal.' };

/** One member's stay in one task: who is using it, and when it is to end. */
export class MemberSession {
  /** Rejects if the environment does not start. */
  readonly ready: Promise<Environment>;
  /** Resolves when the task is free again. */
  readonly over: Promise<unknown>;
  /** Whether a pairing or a chat is open. They would overwrite each other's session. */
  isTalking = false;
  isReady = false;

  private readonly stop = new AbortController();
  private seats = 0;
  private lingering: NodeJS.Timeout | undefined;
  private onEmpty = (): void => undefined;

  /** `live` calls `stay` with the environment, and clears up once that has resolved. */
  constructor(
    readonly holder: Holder,
    private readonly lingerMs: () => number,
    live: (
      session: MemberSession,
      stay: (environment: Environment) => Promise<void>,
    ) => Promise<void>,
  ) {
    let life = Promise.resolve();
    this.ready = new Promise((resolve, reject) => {
      const stay = (environment: Environment): Promise<void> => {
        this.isReady = true;
        resolve(environment);
        return this.untilDeserted();
      };
      life = live(this, stay);
      life.catch(reject);
    });
    this.over = Promise.allSettled([life, this.ready]);
  }

  /** Hangs up its terminals. The reason is what their person is told. */
  get stopped(): AbortSignal {
    return this.stop.signal;
  }

  end(reason: unknown): void {
    clearTimeout(this.lingering);
    this.stop.abort(reason);
    if (this.seats === 0) this.onEmpty();
  }

  /** Keeps the session going until the function that it gives is called. */
  takeSeat(): () => void {
    this.seats++;
    clearTimeout(this.lingering);
    let isTaken = true;
    return () => {
      if (!isTaken) return;
      isTaken = false;
      if (--this.seats > 0) return;
      const end = (): void =>
        this.end(new Refusal('session_over', 'Your environment has ended.', OPEN_ANOTHER));
      if (this.stopped.aborted || !this.isReady) end();
      else this.lingering = setTimeout(end, this.lingerMs());
    };
  }

  private untilDeserted(): Promise<void> {
    return new Promise((resolve) => {
      this.onEmpty = resolve;
      if (this.stopped.aborted && this.seats === 0) resolve();
    });
  }
}
