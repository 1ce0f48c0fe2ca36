import { useEffect, useState } from 'preact/hooks';
import type { Input, Result } from '../../shared/protocol/methods';
import { useServices } from '../app/services';
import type { Reading } from '../data/reads';
import { useLastAnswer } from '../data/use-last-answer';
import { useLoad } from '../data/use-load';
import { useTask } from '../review/task-scope';

export type ScopeParams = Pick<
  Input<'lazy/diff/files'>,
  'turn' | 'commit' | 'sinceReview' | 'region'
>;

export interface ChangeList extends Omit<Result<'lazy/diff/files'>, 'next'> {
  /** The task's head when the list was asked for. */
  askedAt: string | null;
}

interface Shown {
  reading: Reading<ChangeList>;
  /** Null unless the branch has moved on. */
  showLatest: (() => void) | null;
}

/** The files of a change. They stay as they are while the agent goes on, until the reader asks. */
export function useChange(scope: ScopeParams): Shown {
  const { connection } = useServices();
  const { code: task, head } = useTask();
  const [round, setRound] = useState(0);
  const name = JSON.stringify(scope);
  const latest = useLoad(`${name} ${round}`, async () => {
    const client = await connection.client();
    const { next, ...first } = await client.call('lazy/diff/files', { task, ...scope });
    const range = { from: first.from, to: first.to };
    for (let cursor = next; cursor !== null;) {
      const page = await client.call('lazy/diff/files', { task, ...scope, range, cursor });
      first.items = first.items.concat(page.items);
      cursor = page.next;
    }
    return { ...first, askedAt: head };
  });

  const reading = useLastAnswer(latest, name);

  const list = reading.value;
  const isPast = scope.commit !== undefined || scope.turn !== undefined;
  const isBehind = list !== undefined && !isPast && head !== list.askedAt && head !== list.to;
  const hasNothingToKeep = reading.kind === 'failed' || (isBehind && list.items.length === 0);
  useEffect(() => {
    if (hasNothingToKeep) setRound(round + 1);
  }, [head]);
  return { reading, showLatest: isBehind ? () => setRound(round + 1) : null };
}
