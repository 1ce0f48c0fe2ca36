import type { TaskId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { daemonStopping } from '../../jobs/refusals';

/** The pairings and chats that hold a task, so that each can be ended from outside. */
export class Meetings {
  private readonly open = new Map<TaskId, { stop: AbortController; over: Promise<unknown> }>();
  private readonly stopping = new AbortController();

  /** `meet` is to end soon after its signal is aborted. */
  async run<T>(task: TaskId, meet: (stopped: AbortSignal) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    const meeting = meet(AbortSignal.any([stop.signal, this.stopping.signal]));
    this.open.set(task, { stop, over: Promise.allSettled([meeting]) });
    try {
      return await meeting;
    } finally {
      this.open.delete(task);
    }
  }

  has(task: TaskId): boolean {
    return this.open.has(task);
  }

  /** Resolves when the task's meeting has been recorded. Says whether there was one. */
  async stop(task: TaskId): Promise<boolean> {
    const meeting = this.open.get(task);
    if (meeting === undefined) return false;
    const remedy = { next: 'What was said and committed is kept.', command: 'lazy list' };
    meeting.stop.abort(new Refusal('stopped', '"lazy stop" ended the conversation.', remedy));
    await meeting.over;
    return true;
  }

  stopAll(): void {
    const { code, remedy } = daemonStopping();
    this.stopping.abort(
      new Refusal(code, 'The daemon stopped, which ended the conversation.', {
        ...remedy,
        next: 'What was said and committed is kept.',
      }),
    );
  }
}
