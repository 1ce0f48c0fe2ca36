import { memberBehind } from '../../../shared/member-name';
import { paidBy } from '../../../shared/payer';
import { counted, fileName, oneLine, plainText } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import type { TurnEntry } from '../../../shared/protocol/turns';
import { TASK_STATUSES } from '../../../shared/task-status';
import { usageText } from '../../../shared/task-words';
import { clockTime } from '../../../shared/time-text';
import { describeEnding } from '../../../shared/task-ending';
import { renderDenials } from '../output/audit-text';
import { renderGates } from '../output/gate-text';
import { renderReport } from '../output/report-text';
import { renderRequest } from '../output/request-text';
import { renderReview } from '../output/review-text';
import { renderSince } from '../output/since-text';
import { renderPendingSteps } from '../output/step-text';
import { indent, paint } from '../output/style';
import { taskFacts } from '../output/task-facts';
import { nextSteps, paragraphs, taskHeader, taskTable, unreadLine } from '../output/task-text';
import type { Register, Session } from '../session';
import { isPromptName, printPrompt } from './prompts';

export const showCommands: Register = (program, action) => {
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
  program
    .command('show')
    .description("show a task's turns, report, reviews and commits")
    .argument('<task>')
    .option('--history', 'add every change of status and every version of the prompt')
    .action(action(show));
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

async function show(session: Session, name: string, options: { history?: boolean }): Promise<void> {
  if (isPromptName(session, name)) return printPrompt(session, name);
  const client = await session.connect();
  const task = await client.call('lazy/tasks/get', { task: name });
  const turns = await client.all('lazy/turns/list', { task: task.id });
  const { report } = await client.call('lazy/reports/get', { task: task.id });
  const reviews = await client.all('lazy/reviews/list', { task: task.id });
  const { denials } = await client.call('lazy/denials/list', { task: task.id });
  const prompts = options.history
    ? await client.all('lazy/tasks/prompts', { task: task.id })
    : undefined;

  await session.print({ ...task, turns, report, reviews, denials, prompts }, () => {
    const commits = task.commits.map(
      ({ id, subject }) => `${paint('yellow', id.slice(0, 7))} ${oneLine(subject)}`,
    );
    const isPromptInTurns = turns.length > 0 && task.promptVersion === 1;
    return paragraphs(
      taskHeader(task, task.followThrough),
      taskFacts(task, session.login),
      renderRequest(task),
      isPromptInTurns ? '' : section('Prompt', plainText(task.prompt)),
      ...turns.map(renderEntry),
      report === null ? '' : renderReport(report),
      ...reviews.map(renderReview),
      renderDenials(denials, task.code),
      section('Commits', commits.join('\n')),
      section('Declared done', plainText(task.final?.note ?? '')),
      section('Outcome', plainText(describeEnding(task))),
      landing(task),
      queuedFeedback(task),
      ...(prompts ?? []).map((version) =>
        section(
          `Prompt version ${version.version}, ${clockTime(version.at)}`,
          plainText(`${version.goal}\n\n${version.prompt}`),
        ),
      ),
      options.history ? section('Status history', renderHistory(task)) : '',
      nextSteps(task),
    );
  });
}

function landing({ code, status, target, landed, reverted, followThrough }: TaskDetail): string {
  const facts = [`Landed on ${target} as ${landed?.slice(0, 7) ?? ''}.`];
  if (reverted !== null) {
    facts.push(
      `Reverted by ${reverted.task} (${reverted.commit.slice(0, 7)}).`,
      `"lazy reopen ${code}" brings its work back.`,
    );
  }
  return paragraphs(
    status === 'complete' ? facts.join(' ') : '',
    renderPendingSteps(followThrough),
  );
}

function renderEntry(entry: TurnEntry): string {
  const who = oneLine(entry.actorName ?? (entry.actor === 'system' ? 'lazy' : entry.actor));
  const kind = entry.kind === 'work' ? '' : ` (${entry.kind})`;
  const facts = [clockTime(entry.at)];
  if (entry.role === 'agent')
    facts.push(
      ...[entry.model, entry.effort, paidBy(entry.payer)].filter((fact) => fact !== null),
      usageText(entry.usage),
    );
  const title = `${paint('bold', `Turn ${entry.number}${kind}, ${who}`)}  ${paint('dim', oneLine(facts.join(', ')))}`;
  const cause =
    entry.role === 'agent' && entry.cause !== null ? paint('red', plainText(entry.cause)) : '';
  return `${title}\n${indent(paragraphs(plainText(entry.content).trimEnd(), cause) || paint('dim', '(no reply)'))}`;
}

function renderHistory({ history }: TaskDetail): string {
  return history
    .map(({ at, to, actor, actorName, reason }) =>
      [clockTime(at), to.padEnd(11), oneLine(actorName ?? actor), oneLine(reason ?? '')]
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

function queuedFeedback(task: TaskDetail): string {
  const text = task.queuedFeedback
    .map((feedback) => {
      const [member, body] = [memberBehind(feedback), plainText(feedback.body).trimEnd()];
      return member === null ? body : `From ${member}:\n${indent(body)}`;
    })
    .join('\n\n');
  return section('Feedback queued for the next turn', text);
}

function section(title: string, body: string, margin = '  '): string {
  return body.trim() === '' ? '' : `${paint('bold', title)}\n${indent(body.trimEnd(), margin)}`;
}
