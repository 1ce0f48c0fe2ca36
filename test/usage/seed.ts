import type { ModelRequestEvent } from '../../server/proxy/traffic';
import type { Store } from '../../server/store/store';
import type { Task } from '../../server/store/task-table';
import type { CommitId } from '../../shared/ids';
import type { Usage } from '../../shared/turn';
import { PERSON } from '../support/store';

export const usage = (
  inputTokens: number | null,
  outputTokens: number | null = 0,
  cacheReadTokens: number | null = 0,
  cacheWriteTokens: number | null = 0,
): Usage => ({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens });

/** Records an agent's turn that has ended. */
export function addTurn(
  store: Store,
  { id }: Pick<Task, 'id'>,
  used: Usage | null,
  { model = 'large', at = Date.now() }: { model?: string | null; at?: number } = {},
) {
  const number = store.tasks.get(id).turnCount + 1;
  const turn = {
    ...({ task: id, number, kind: 'work', agent: 'script', model, effort: 'high' } as const),
    ...{ promptVersion: 1, commitBefore: '0'.repeat(40) as CommitId },
  };
  store.turns.begin(turn, { actor: PERSON, content: 'Go on.', at });
  store.turns.end(turn, {
    ...{ outcome: 'completed', cause: null, commitAfter: null },
    ...{ usage: used, model: null, reply: 'Done.' },
  });
  store.tasks.update(id, { turnCount: number });
}

export function request({ id }: Pick<Task, 'id'>, more: Partial<ModelRequestEvent>) {
  return {
    ...{ task: id, turn: 1, startedAt: Date.now(), totalMs: 0, status: 200, isSideRequest: false },
    ...{ usage: usage(100, 10), toolCalls: [], toolResults: [], ...more },
  } as ModelRequestEvent;
}
