import { paidBy } from '../../../shared/payer';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import type { TurnEntry } from '../../../shared/protocol/turns';
import { usageText } from '../../../shared/task-words';
import { clockTime } from '../../../shared/time-text';
import { describeEnding } from '../../../shared/task-ending';
import { renderDenials } from '../output/audit-text';
import { landing, queuedFeedback } from '../output/detail-text';
import { renderReport } from '../output/report-text';
import { renderRequest } from '../output/request-text';
import { renderReview } from '../output/review-text';
import { indent, paint, section } from '../output/style';
import { taskFacts } from '../output/task-facts';
import { nextSteps, paragraphs, taskHeader } from '../output/task-text';
import type { Register, Session } from '../session';
import { isPromptName, printPrompt } from './prompts';

export const showCommand: Register = (program, action) => {
  program
    .command('show')
    .description("show a task's turns, report, reviews and commits")
    .argument('<task>')
    .option('--history', 'add every change of status and every version of the prompt')
    .action(action(show));
};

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
