import { progressText } from '../../../shared/cluster';
import { memberOrBuilder } from '../../../shared/member-name';
import { openReview } from '../../review/agent-reviews/standing';
import type { Task } from '../../store/task-table';
import { describeTask } from '../../tasks/describe';
import { actorFields, isoTime } from '../../tasks/summary';
import type { Services } from '../services';
import { clipped, fitting } from './paging';

/** In bytes. Together they stay within a page for nearly every task. */
const ROOM = { prompt: 2500, reply: 2500, entry: 500, list: 1500 };
const RECENT = 4;

/** What a reviewer wants to know first, with each long text cut and its section named. */
export async function overviewOf(services: Services, found: Task): Promise<object> {
  const { store } = services;
  const task = await describeTask(services, found.code);
  const masker = services.maskerOf(found.id);
  // Masked first, since half of a value would no longer be recognised.
  const cut = (text: string, section: string, room = ROOM.entry): string =>
    clipped(masker.text(text), room, `Section "${section}" has them.`);
  const some = (items: object[]): object => ({
    count: items.length,
    items: fitting(items, ROOM.list),
  });

  const entries = store.turns.recent(found.id, { total: 200_000, perEntry: 50_000 }).slice(-RECENT);
  const report = store.reports.latest(found.id);
  const review = openReview(store, found)?.submission;
  const { id, code, goal, status, type, parent, branch, target, base, head, landed, behind } = task;
  const { waiting, after, origin, tags, agent, model, effort, turnCount, progress, problem } = task;
  return {
    id,
    code,
    goal,
    status,
    type,
    parent,
    branch,
    target,
    base,
    head,
    landed,
    behind,
    waiting,
    after,
    origin,
    tags,
    agent,
    model,
    effort,
    turnCount,
    progress,
    ...(task.cluster !== null && {
      cluster: { ...task.cluster, summary: progressText(task.cluster, 'names') },
    }),
    ...(task.deferred !== null && {
      deferred: { reason: clipped(masker.text(task.deferred.reason), ROOM.entry) },
    }),
    final: task.final && { note: clipped(masker.text(task.final.note), ROOM.list) },
    stopped: task.stopped && { reason: cut(task.stopped.reason, 'history') },
    problem:
      problem && clipped(masker.text(`${problem.message} ${problem.remedy.next}`), ROOM.list),
    actions: task.actions,
    prompt: cut(task.prompt, 'prompt', ROOM.prompt),
    turns: entries.map(({ number, kind, role, actor, outcome, content }, index) => ({
      number,
      kind,
      role,
      actor: actor.kind,
      outcome,
      ...(memberOrBuilder(actor) !== null && { actorName: actor.name }),
      content: cut(content, 'turns', index === entries.length - 1 ? ROOM.reply : ROOM.entry),
    })),
    report:
      report &&
      some(report.sections.map(({ kind, body }) => ({ kind, body: cut(body, 'report') }))),
    openReview: review && {
      verdict: review.verdict,
      findings: some(review.findings.map((one) => ({ ...one, body: cut(one.body, 'reviews') }))),
    },
    blockingItems: some(
      store.raised
        .openBlocking(found.id)
        .map((item) => ({ id: item.id, content: clipped(masker.text(item.content), ROOM.entry) })),
    ),
    queuedComments: store.threads.pendingCommentCount(found.id),
    comments: some(
      store.notes
        .queued(found.id)
        // A stranger's words reach an agent only in a turn that a person asks for.
        .filter(({ actor }) => actor.kind !== 'forge')
        .map(({ body, actor }) => ({ body: cut(body, 'comments'), ...actorFields(actor) })),
    ),
    journal: {
      count: store.journal.count(found.id),
      items: store.journal.latest(found.id, RECENT).map(({ body, actor, at }) => ({
        body: cut(body, 'journal'),
        ...actorFields(actor),
        at: isoTime(at),
      })),
    },
    commits: some(task.commits),
    subtasks: some(task.subtasks),
  };
}
