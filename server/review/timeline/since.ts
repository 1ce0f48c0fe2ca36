import { createHash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Actor, Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { Since } from '../../../shared/protocol/timeline';
import { ownCommits } from '../../git/own-commits';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import { changeRange } from '../../tasks/change-range';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { findTask } from '../../tasks/find-task';
import { isoTime } from '../../tasks/summary';
import { type Founder, isOwn } from '../inherited';
import { eventsSince } from './events';
import { outlineTurns, type TurnOutline } from './turn-outline';

const EVENTS_SHOWN = 200;

interface Collaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

export async function sinceLastLook(
  collaborators: Collaborators,
  params: Params<'lazy/timeline/since'>,
  { actor }: Call,
): Promise<Since> {
  const { store, repository } = collaborators;
  const task = await withCurrentHead(collaborators, findTask(store, params.task));
  const [turns, range] = await Promise.all([
    outlineTurns(store, task.id),
    changeRange(repository, task),
  ]);
  const founder = store.members.founder();
  const start = lastIntervention(turns, actor, founder);
  const seen = [...store.moves.formerBases(task.id), ...(start ? [start.commitBefore] : [])];
  const commits =
    range === null
      ? []
      : await ownCommits(repository, range.to, [range.from, ...seen], EVENTS_SHOWN + 1);

  const events = eventsSince(start, actor, {
    founder,
    turns,
    commits,
    notes: await allPages((after) => store.notes.page(task.id, after)),
    journal: await allPages((after) => store.journal.page(task.id, after)),
    raised: store.raised.ofTask(task.id),
  });
  return {
    since: start && { number: start.number, turnKind: start.kind, at: isoTime(start.startedAt) },
    events: events.slice(-EVENTS_SHOWN),
    truncated: events.length > EVENTS_SHOWN,
    version: createHash('sha256').update(JSON.stringify(events)).digest('hex').slice(0, 16),
  };
}

function lastIntervention(
  turns: readonly TurnOutline[],
  actor: Actor,
  founder: Founder,
): TurnOutline | null {
  // A commit is no proof of a look: whoever made it may have read nothing, or be someone else.
  const isTheirs = ({ kind, requestedBy, startedAt }: TurnOutline): boolean =>
    kind !== 'manual' &&
    requestedBy !== null &&
    isOwn(founder, actor, { actor: requestedBy, at: startedAt });
  return turns.findLast(isTheirs) ?? null;
}

async function allPages<Item extends { id: number }>(
  pageAfter: (id: number) => { items: Item[]; more: boolean },
): Promise<Item[]> {
  const items: Item[] = [];
  for (let more = true; more;) {
    await breathe();
    const page = pageAfter(items.at(-1)?.id ?? 0);
    items.push(...page.items);
    more = page.more;
  }
  return items;
}
