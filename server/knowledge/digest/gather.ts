import { basename } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { memberOrBuilder } from '../../../shared/member-name';
import type { Digest, DigestTask } from '../../../shared/protocol/digest';
import type { Params } from '../../../shared/protocol/methods';
import type { ReportSection } from '../../../shared/protocol/reports';
import { Refusal } from '../../../shared/refusal';
import { parseSince, parseUntil } from '../../../shared/since';
import { summaryOf } from '../../../shared/summary-line';
import type { Decision, Milestone, Period } from '../../store/period-reads';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { isoTime } from '../../tasks/summary';
import { lineOf } from '../../tasks/tree';
import { type DigestCollaborators, independentCommits } from './independent-commits';

const WEEK_MS = 7 * 86_400_000;
const MOST_ENTRIES = 500;
const LONGEST_TEXT = 1500;
const SUMMING_UP: readonly ReportSection['kind'][] = [
  'what_was_done',
  'behavior_change',
  'capabilities_lost',
];

/** What happened over a period, from the store and git alone. Each list has the oldest first. */
export async function gatherDigest(
  collaborators: DigestCollaborators,
  params: Params<'lazy/digest/get'>,
): Promise<Digest> {
  const { store, repository } = collaborators;
  const { periods } = store;
  const period = periodOf(params);
  const cut: Digest['cut'] = [];

  async function list<Row, Entry>(
    name: Digest['cut'][number],
    latestFirst: Row[],
    entryOf: (row: Row) => Entry,
  ): Promise<Entry[]> {
    if (latestFirst.length > MOST_ENTRIES) cut.push(name);
    const entries: Entry[] = [];
    for (const row of latestFirst.slice(0, MOST_ENTRIES).reverse()) {
      entries.push(entryOf(row));
      // A task's texts may be megabytes.
      await breathe();
    }
    return entries;
  }

  const limit = MOST_ENTRIES + 1;
  const lists = {
    accepted: await list('accepted', periods.reached('complete', period, limit), (row) =>
      accepted(store, row),
    ),
    ended: await list('ended', periods.reached('abandoned', period, limit), (row) =>
      ended(store, row),
    ),
    inProgress: await list('inProgress', periods.underWayAt(period.until, limit), (row) =>
      inProgress(store, row),
    ),
    raised: await list('raised', periods.openItemsAt(period.until, limit), (row) => ({
      ...row,
      blocking: row.blocking === 1,
      at: isoTime(row.at),
    })),
  };
  const { commits, isCut } = await independentCommits(collaborators, period);
  if (isCut) cut.push('commits');
  const [since, until] = [isoTime(period.since), isoTime(period.until)];
  return { project: basename(repository.root), since, until, ...lists, commits, cut };
}

function periodOf(params: Params<'lazy/digest/get'>): Period {
  const now = Date.now();
  const until = params.until === undefined ? now : parseUntil(params.until, now);
  const since =
    params.since === undefined ? Math.max(0, until - WEEK_MS) : parseSince(params.since, now);
  if (since > until) {
    throw new Refusal('invalid_period', 'The period ends before it begins.', {
      next: 'Give a "since" that is earlier than "until". A span counts back from now.',
    });
  }
  return { since, until };
}

function accepted(store: Store, { task: id, at, actor }: Decision): Digest['accepted'][number] {
  const task = store.tasks.get(id);
  const landing = store.periods.landing(id, at);
  const sections = store.reports.latest(id)?.sections ?? [];
  return {
    ...digestTask(store, task, at),
    ...decidedBy(actor),
    target: task.target,
    commit: landing?.commit ?? null,
    reason: shortened(landing?.reason ?? null),
    note: shortened(task.finalNote),
    summary: SUMMING_UP.flatMap((kind) => {
      const bodies = sections.filter((section) => section.kind === kind).map(({ body }) => body);
      const body = shortened(bodies.join('\n\n'));
      return body === null ? [] : { kind, body };
    }),
  };
}

/** The history has the verb at the start of the reason. */
function ended(store: Store, { task, reason, at, actor }: Decision): Digest['ended'][number] {
  return {
    ...digestTask(store, store.tasks.get(task), at),
    ...decidedBy(actor),
    outcome: reason?.startsWith('Rejected') === true ? 'rejected' : 'closed',
    reason: shortened(reason?.replace(/^(?:Rejected|Closed)(?:: |$)/, '') ?? null),
  };
}

function decidedBy(actor: Decision['actor']): { decidedBy?: string } {
  const member = memberOrBuilder(actor);
  return member === null ? {} : { decidedBy: member };
}

function inProgress(store: Store, row: Milestone): Digest['inProgress'][number] {
  const task = store.tasks.get(row.task);
  // Only the latest note is kept, and it says nothing of an earlier time.
  const isCurrent = store.tasks.statusSince(task.id) === row.at;
  const note = isCurrent ? shortened(task.finalNote ?? task.progress) : null;
  return { ...digestTask(store, task, row.at), statusThen: row.status, note };
}

function digestTask(store: Store, task: Task, at: number): DigestTask {
  const ancestors = lineOf(store, task)
    .slice(1)
    .reverse()
    .map((above) => ({ code: above.code, goal: summaryOf(above.goal) }));
  const { code, goal, status } = task;
  return { code, goal: summaryOf(goal), ancestors, at: isoTime(at), status };
}

function shortened(text: string | null): string | null {
  const whole = text?.trim() ?? '';
  if (whole.length <= LONGEST_TEXT) return whole === '' ? null : whole;
  return `${whole.slice(0, LONGEST_TEXT).replace(/[\ud800-\udbff]$/, '')}…`;
}
