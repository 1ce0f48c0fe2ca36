import type { ProgressEvent, ReportProgress } from '../../../shared/progress';
import { unlessAborted } from '../../../shared/unless-aborted';

interface Run<T> {
  result: Promise<T>;
  stop: AbortController;
  callers: Set<{ progress: ReportProgress }>;
  /** For a caller that joins late. */
  step: ProgressEvent | null;
}

/** Callers with the same key share one run, which stops only when all of them have given up. */
export class SharedWork<T> {
  private readonly runs = new Map<string, Run<T>>();

  async join(
    key: string,
    { progress, signal }: { progress: ReportProgress; signal: AbortSignal },
    work: (progress: ReportProgress, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    const run = this.runs.get(key) ?? this.start(key, work);
    const caller = { progress };
    run.callers.add(caller);
    if (run.step) progress(run.step);

    try {
      return await unlessAborted(run.result, signal);
    } finally {
      run.callers.delete(caller);
      if (run.callers.size === 0) {
        this.runs.delete(key);
        if (signal.aborted) run.stop.abort();
      }
    }
  }

  private start(
    key: string,
    work: (progress: ReportProgress, signal: AbortSignal) => Promise<T>,
  ): Run<T> {
    const report: ReportProgress = (event) => {
      if (event.kind === 'step') run.step = event;
      for (const { progress } of run.callers) progress(event);
    };
    const stop = new AbortController();
    // A moment later, when the first caller is listening.
    const result = Promise.resolve().then(() => work(report, stop.signal));
    const run: Run<T> = { result, stop, callers: new Set(), step: null };
    this.runs.set(key, run);
    return run;
  }
}
