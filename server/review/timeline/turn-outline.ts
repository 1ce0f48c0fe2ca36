import { setImmediate as breathe } from 'node:timers/promises';
import type { Actor } from '../../../shared/call';
import type { CommitId, TaskId } from '../../../shared/ids';
import { summaryOf } from '../../../shared/summary-line';
import type { TurnKind, TurnOutcome } from '../../../shared/turn';
import type { Store } from '../../store/store';

/** A turn without its long texts. */
export interface TurnOutline {
  number: number;
  kind: TurnKind;
  /** Null for a turn that lazy started by itself. */
  requestedBy: Actor | null;
  prompt: string;
  reply: string;
  outcome: TurnOutcome | null;
  startedAt: number;
  endedAt: number | null;
  commitBefore: CommitId;
  commitAfter: CommitId | null;
}

/** Oldest first. A long history is read a page at a time, so other clients are still served. */
export async function outlineTurns(store: Store, task: TaskId): Promise<TurnOutline[]> {
  const turns = new Map<number, TurnOutline>();
  for (let after = 0, more = true; more;) {
    await breathe();
    const page = store.turns.page(task, after);
    for (const entry of page.items) {
      const { number, kind, actor, outcome, commitBefore, commitAfter } = entry;
      const begun = turns.get(number) ?? {
        number,
        kind,
        requestedBy: actor.kind === 'system' ? null : actor,
        prompt: summaryOf(entry.content),
        reply: '',
        startedAt: entry.at,
        endedAt: null,
        commitBefore,
      };
      // A manual turn has one entry, which is all that came of it.
      const isEnd = entry.role === 'agent' || kind === 'manual';
      const end = isEnd && { reply: summaryOf(entry.content), endedAt: entry.at };
      turns.set(number, { ...begun, ...end, outcome, commitAfter });
      after = entry.id;
    }
    more = page.more;
  }
  return withResumers([...turns.values()], store, task);
}

/** A resume has no words of its own, so only the status history says who asked for it. */
function withResumers(turns: TurnOutline[], store: Store, task: TaskId): TurnOutline[] {
  const requests = store.tasks
    .history(task)
    .filter(({ to, actor }) => to === 'working' && actor.kind !== 'system');
  let previous = 0;
  return turns.map((turn) => {
    if (turn.kind !== 'work') return turn;
    const request = requests.findLast(({ at }) => at > previous && at <= turn.startedAt);
    previous = turn.startedAt;
    // The first turn's words are those of the task's author, and another member may start it.
    const starter = turn.number === 1 && request?.actor.kind === 'member' ? request.actor : null;
    return { ...turn, requestedBy: starter ?? turn.requestedBy ?? request?.actor ?? null };
  });
}
