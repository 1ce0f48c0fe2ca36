import { counted, fileName } from '../../../shared/plain-text';
import { TASK_STATUSES } from '../../../shared/task-status';
import { renderDenials } from '../output/audit-text';
import { landing, queuedFeedback } from '../output/detail-text';
import { renderGates } from '../output/gate-text';
import { renderRequest } from '../output/request-text';
import { renderSince } from '../output/since-text';
import { paint, section } from '../output/style';
import { taskFacts } from '../output/task-facts';
import { nextSteps, paragraphs, taskHeader, taskTable, unreadLine } from '../output/task-text';
import type { Register, Session } from '../session';

export const statusCommand: Register = (program, action) => {
  program
    .command('status')
    .description('say where a task stands, or the whole project')
    .argument('[task]')
    .option(
      '--refresh',
      "ask the forge first about the task's pull request, or about all open ones",
    )
    .action(
      action(async (session, task: string | undefined, { refresh }: { refresh?: true }) => {
        if (refresh) await refreshRequests(session, task);
        await (task === undefined ? projectStatus(session) : taskStatus(session, task));
      }),
    );
};

async function refreshRequests(session: Session, name: string | undefined): Promise<void> {
  const client = await session.connect();
  const open = name === undefined ? await client.all('lazy/tasks/list', {}) : [];
  const submitted = open.filter(({ pullRequest }) => pullRequest?.state === 'open');
  for (const task of name === undefined ? submitted.map(({ id }) => id) : [name]) {
    await session.call('lazy/forge/refresh', { task });
  }
}

async function projectStatus(session: Session): Promise<void> {
  const client = await session.connect();
  const [{ counts }, active, blocked, following, { unread }] = await Promise.all([
    client.call('lazy/tasks/count', {}),
    client.all('lazy/tasks/list', { filter: 'active' }),
    client.all('lazy/tasks/list', { filter: 'blocked' }),
    client.all('lazy/tasks/list', { filter: 'following' }),
    client.call('lazy/messages/list', { limit: 1 }),
  ]);
  const root = session.login?.origin ?? session.project().root;
  await session.print({ root, counts, active, blocked, following, unread }, async () => {
    const tally = TASK_STATUSES.flatMap((status) =>
      counts[status] ? `${counts[status]} ${status}` : [],
    );
    return paragraphs(
      `${paint('bold', root)}: ${tally.join(', ') || 'no tasks yet'}`,
      blocked.length === 0 ? '' : section('Waiting for you', await taskTable(blocked), ''),
      active.length === 0 ? '' : section('Running', await taskTable(active), ''),
      following.length === 0
        ? ''
        : section('Waiting for another task', await taskTable(following), ''),
      unread === 0 ? '' : unreadLine(unread),
    );
  });
}

async function taskStatus(session: Session, name: string): Promise<void> {
  const task = await session.call('lazy/tasks/get', { task: name });
  const uncommitted = await session.call('lazy/diff/uncommitted', { task: task.id });
  const since = await session.call('lazy/timeline/since', { task: task.id });
  const { denials } = await session.call('lazy/denials/list', { task: task.id });
  const canLand = task.actions.includes('accept');
  const none = { gates: [], warnings: [] };
  const gates = canLand ? await session.call('lazy/merge/gates', { task: task.id }) : none;
  await session.print({ ...task, uncommitted, since, denials, ...gates }, () =>
    paragraphs(
      taskHeader(task, task.followThrough),
      taskFacts(task, session.login),
      renderRequest(task),
      section(
        counted(uncommitted.total, 'uncommitted file'),
        uncommitted.files.map(fileName).join('\n'),
      ),
      landing(task),
      renderSince(since),
      renderDenials(denials, task.code),
      queuedFeedback(task),
      renderGates(gates),
      nextSteps(task, gates.gates),
    ),
  );
}
