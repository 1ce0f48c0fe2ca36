import { SYSTEM } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { Chunk } from '../../../shared/protocol/timeline';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { actorFields, isoTime } from '../../tasks/summary';
import { outlineTurns, type TurnOutline } from './turn-outline';

const CHUNKS_PER_PAGE = 100;

export async function listChunks(
  store: Store,
  params: Params<'lazy/timeline/chunks'>,
): Promise<Result<'lazy/timeline/chunks'>> {
  const turns = await outlineTurns(store, findTask(store, params.task).id);
  // The cursor is a turn's number, so a turn that begins between two pages shifts nothing.
  const before = Number(params.cursor ?? Infinity);
  const chunks = chunksOf(turns.filter(({ number }) => number < before));
  const items = chunks.slice(0, CHUNKS_PER_PAGE);
  const next = chunks.length > items.length ? String(items.at(-1)?.turns[0]?.number) : null;
  return { items, next };
}

/** Newest chunk first. Within one, the turns stay in order. */
export function chunksOf(turns: readonly TurnOutline[]): Chunk[] {
  const groups: [TurnOutline, ...TurnOutline[]][] = [];
  for (const turn of turns) {
    const open = groups.at(-1);
    if (open === undefined || turn.requestedBy !== null) groups.push([turn]);
    else open.push(turn);
  }
  return groups.reverse().map((group) => {
    const [first] = group;
    const { endedAt, commitAfter } = group.at(-1) ?? first;
    return {
      ...actorFields(first.requestedBy ?? SYSTEM),
      summary: first.prompt,
      openedAt: isoTime(first.startedAt),
      endedAt: endedAt === null ? null : isoTime(endedAt),
      seconds: endedAt === null ? null : Math.round((endedAt - first.startedAt) / 1000),
      commitBefore: first.commitBefore,
      commitAfter,
      turns: group.map(({ number, kind, outcome, reply }) => ({
        number,
        turnKind: kind,
        outcome,
        summary: reply,
      })),
    };
  });
}
