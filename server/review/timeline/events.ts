import type { Actor } from '../../../shared/call';
import { memberOrBuilder } from '../../../shared/member-name';
import type { TimelineEvent } from '../../../shared/protocol/timeline';
import type { OwnCommit } from '../../git/own-commits';
import { actorFields, isoTime } from '../../tasks/summary';
import { summaryOf } from '../../../shared/summary-line';
import { type Founder, isOwn } from '../inherited';
import type { TurnOutline } from './turn-outline';

export interface TaskRecord {
  founder?: Founder;
  turns: readonly TurnOutline[];
  /** Only those made since, oldest first. Ancestry decides that, since a commit's date can lie. */
  commits: readonly OwnCommit[];
  notes: readonly { id: number; body: string; actor: Actor; at: number }[];
  journal?: TaskRecord['notes'];
  raised: readonly { id: string; content: string; blocking: boolean; at: number }[];
}

/** What is news to `reader` since the turn `start` began, oldest first. */
export function eventsSince(
  start: TurnOutline | null,
  reader: Actor,
  { founder = null, turns, commits, notes, journal = [], raised }: TaskRecord,
): TimelineEvent[] {
  const from = start?.startedAt ?? 0;
  const events: TimelineEvent[] = [];
  for (const { id, subject, at } of commits) {
    events.push({ kind: 'commit', id, summary: summaryOf(subject), at: isoTime(at) });
  }
  for (const kind of ['note', 'journal'] as const) {
    for (const { id, body, actor, at } of kind === 'note' ? notes : journal) {
      if (at < from || isOwn(founder, reader, { actor, at })) continue;
      events.push({ kind, id, summary: summaryOf(body), at: isoTime(at), ...actorFields(actor) });
    }
  }
  for (const { id, content, blocking, at } of raised) {
    if (at < from) continue;
    events.push({ kind: 'raised', id, blocking, summary: summaryOf(content), at: isoTime(at) });
  }
  for (const { number, kind, outcome, reply, requestedBy, startedAt, endedAt } of turns) {
    if (number < (start?.number ?? 0)) continue;
    const at = isoTime(endedAt ?? startedAt);
    const sentBy = memberOrBuilder(requestedBy);
    const author =
      kind === 'manual' ? { author: requestedBy?.name ?? null } : sentBy !== null && { sentBy };
    events.push({ kind: 'turn', number, turnKind: kind, outcome, summary: reply, at, ...author });
  }
  return events.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
