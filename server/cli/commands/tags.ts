import type { TaskSummary } from '../../../shared/protocol/tasks';
import { renderTable } from '../output/table';
import { hashTags } from '../output/task-text';
import type { Register, Session } from '../session';

export const tagCommands: Register = (program, action) => {
  program
    .command('tag')
    .description("tag a task, or list a task's tags or the project's")
    .argument('[task]')
    .argument('[tags...]', 'letters and digits, with - _ . or / between them')
    .action(action(tag));
  program
    .command('untag')
    .description('take tags off a task')
    .argument('<task>')
    .argument('<tags...>')
    .action(
      action(async (session, task: string, tags: string[]) =>
        printTags(session, await session.call('lazy/tags/remove', { task, tags })),
      ),
    );
};

async function tag(session: Session, task: string | undefined, tags: string[]): Promise<void> {
  if (task === undefined) return listTags(session);
  await printTags(
    session,
    tags.length === 0
      ? await session.call('lazy/tasks/get', { task })
      : await session.call('lazy/tags/add', { task, tags }),
  );
}

function printTags(session: Session, task: TaskSummary): Promise<void> {
  return session.print(task, () => `${task.code}: ${hashTags(task) || 'no tags'}`);
}

async function listTags(session: Session): Promise<void> {
  const { tags } = await session.call('lazy/tags/list', {});
  await session.print(tags, () =>
    tags.length === 0
      ? 'No task has a tag. Add one with: lazy tag TASK TAG'
      : renderTable(
          ['TAG', 'TASKS'],
          tags.map((each) => [each.tag, String(each.tasks)]),
        ),
  );
}
