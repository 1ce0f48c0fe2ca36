import type { Problem } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import type { Message } from '../../store/thread-table';

/** Without a remedy of its own, the remedy is to send the question again. */
export type Cause = Omit<Problem, 'remedy'> & Partial<Problem>;

/** Leaves alone a question whose end is on record already. */
export function failAsk(store: Store, id: number, cause: Cause): void {
  const ask = store.threads.message(id);
  if (ask.state !== 'pending' && ask.state !== 'asking') return;
  const { code } = store.tasks.get(ask.task);
  const resend = `lazy threads ${code} --resend ${id}`;
  const params = { task: code, message: id };
  const remedy = cause.remedy
    ? { ...cause.remedy, next: `${cause.remedy.next} Your question is saved ("${resend}").` }
    : {
        next: 'Your question is saved, and can be sent again.',
        command: resend,
        action: { title: 'Send it again', method: 'lazy/threads/retry', params },
      };
  const problem = { ...cause, remedy };
  store.threads.moveAsk(ask, { state: 'failed', turn: launchedTurn(store, ask), problem });
}

export function launchedTurn(store: Store, { task, state, turn }: Message): number | null {
  if (state !== 'asking' || turn === null) return null;
  return store.turns.find(task, turn)?.kind === 'ask' ? turn : null;
}
