import type { Command } from 'commander';
import type { Params } from '../../../shared/protocol/methods';
import { taskTable, unreadLine } from '../output/task-text';
import type { Register, Session } from '../session';
import { withTagOption } from './task-options';

type Filter = Exclude<Params<'lazy/tasks/list'>['filter'], 'following'>;

interface ListOptions {
  all?: boolean;
  tag?: string[];
}

const WHEN_EMPTY: Record<Filter, string> = {
  open: 'No open tasks. Add one with: lazy create --goal "…"',
  all: 'No tasks yet. Add one with: lazy create --goal "…"',
  active: 'No task is running.',
  blocked: 'No task is waiting for you.',
};

export const listCommands: Register = (program, action) => {
  const command = (name: string): Command =>
    withTagOption(program.command(name), 'only tasks with this tag');
  command('list')
    .description('list the open tasks')
    .option('--all', 'include accepted and abandoned ones')
    .action(
      action((session, options: ListOptions) =>
        list(session, options.all ? 'all' : 'open', options),
      ),
    );
  command('active')
    .description('list the tasks that lazy is working on')
    .action(action((session, options: ListOptions) => list(session, 'active', options)));
  command('blocked')
    .description('list the tasks that are waiting for you')
    .action(action((session, options: ListOptions) => list(session, 'blocked', options)));
};

async function list(session: Session, filter: Filter, { tag: tags }: ListOptions): Promise<void> {
  const client = await session.connect();
  const [tasks, inbox] = await Promise.all([
    client.all('lazy/tasks/list', { filter, tags }),
    session.json ? null : client.call('lazy/messages/list', { limit: 1 }),
  ]);
  const which = filter === 'all' ? '' : `${filter} `;
  const none = tags ? `No ${which}task is tagged ${tags.join(' and ')}.` : WHEN_EMPTY[filter];
  await session.print(tasks, () => (tasks.length === 0 ? none : taskTable(tasks)));
  if (inbox?.unread) session.notice(unreadLine(inbox.unread));
}
