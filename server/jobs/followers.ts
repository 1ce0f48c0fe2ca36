import type { Call } from '../../shared/call';
import type { ProgressEvent } from '../../shared/progress';

export type Watcher = Pick<Call, 'progress' | 'signal'>;

interface Follower extends Watcher {
  resolve(): void;
  reject(error: unknown): void;
}

/** The calls that wait for jobs, by job id. */
export class Followers {
  private readonly waiting = new Map<number, Follower[]>();
  /** For a follower who comes once the job is under way. */
  private readonly currentSteps = new Map<number, ProgressEvent>();

  add(job: number, { progress, signal }: Watcher): Promise<void> {
    const step = this.currentSteps.get(job);
    if (step !== undefined) progress(step);
    return new Promise((resolve, reject) =>
      this.waiting.set(job, [...this.of(job), { progress, signal, resolve, reject }]),
    );
  }

  isAnyoneThere(job: number): boolean {
    return this.of(job).some(({ signal }) => !signal.aborted);
  }

  report(job: number, event: ProgressEvent): void {
    if (event.kind === 'step') this.currentSteps.set(job, event);
    for (const follower of this.of(job)) follower.progress(event);
  }

  endRun(job: number): void {
    this.currentSteps.delete(job);
  }

  resolve(job: number): void {
    for (const follower of this.of(job)) follower.resolve();
    this.waiting.delete(job);
  }

  reject(job: number, error: unknown): void {
    for (const follower of this.of(job)) follower.reject(error);
    this.waiting.delete(job);
  }

  rejectAll(error: unknown, isSpared: (job: number) => boolean = () => false): void {
    for (const job of [...this.waiting.keys()]) if (!isSpared(job)) this.reject(job, error);
  }

  private of(job: number): Follower[] {
    return this.waiting.get(job) ?? [];
  }
}
