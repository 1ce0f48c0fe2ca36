import { counted, fileName, oneLine } from '../../../shared/plain-text';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import { renderProblem } from '../output/failure';
import { indent, paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';

const FILES_SHOWN = 5;

export const forecastCommands: Register = (program, action) => {
  program
    .command('forecast')
    .description('show which open tasks would conflict with their target or with each other')
    .argument('[task]')
    .action(action(forecast));
};

async function forecast(session: Session, task: string | undefined): Promise<void> {
  const items = await session.all('lazy/forecast/list', { task });
  await session.print(items, () => {
    const clean = items.filter((item) => findingsOf(item).length === 0);
    const troubled = items.filter((item) => !clean.includes(item));
    const outdated = troubled.find(({ withTarget }) => withTarget !== null);
    if (items.length === 0) return 'No open task has started, so there is nothing to merge.';
    return paragraphs(
      ...troubled.map(
        (item) => `${paint('bold', item.task)}\n${indent(findingsOf(item).join('\n'))}`,
      ),
      clean.length > 0 ? `No conflict: ${clean.map((item) => item.task).join(', ')}.` : '',
      outdated
        ? `To have an agent resolve a conflict with its target: lazy sync ${outdated.task}`
        : '',
    );
  });
}

function findingsOf({ target, withTarget, withTasks, problem }: TaskForecast): string[] {
  if (problem !== null) return [`No forecast. ${renderProblem(problem, paint)}`];
  return [
    ...(withTarget
      ? [`${paint('red', `conflicts with ${oneLine(target)}`)} in ${filesText(withTarget)}`]
      : []),
    ...withTasks.map(
      (other) => `${paint('yellow', `would conflict with ${other.task}`)} in ${filesText(other)}`,
    ),
  ];
}

function filesText({ files, count }: NonNullable<TaskForecast['withTarget']>): string {
  const shown = files.slice(0, FILES_SHOWN).map(fileName).join(', ');
  return count > FILES_SHOWN ? `${shown} and ${counted(count - FILES_SHOWN, 'more file')}` : shown;
}
