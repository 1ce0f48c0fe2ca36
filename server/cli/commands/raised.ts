import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/protocol/methods';
import type { RaisedItem } from '../../../shared/protocol/raised';
import { Refusal } from '../../../shared/refusal';
import { deliver, fromEditor, fromFlag, fromStdin, type Words } from '../long-text';
import { decisionLine, raisedTable, renderRaised } from '../output/raised-text';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { wholeNumber } from './numbers';

interface ListOptions {
  all?: boolean;
  blocking?: boolean;
  fyi?: boolean;
  recurring?: boolean;
  tasks?: 'open' | 'ended';
}

interface Remark {
  message?: string;
}

interface PromoteOptions extends Remark {
  subtask?: boolean;
  now?: boolean;
  goal?: string;
  code?: string;
}

const HOW_TO_DECIDE = 'Decide one with: lazy raised respond|promote|dismiss|acknowledge ID';

const EXAMPLES = `
An open blocking item holds up accept. A decision rides the task's next unblock, and can be undone
until then.

Examples:
  lazy raised --blocking
  lazy raised respond 29c4e1b0 -m "Keep the old name as an alias."
  lazy raised promote 7f03aa52 --code fix-flaky-clock --now`;

export const raisedCommands: Register = (program, action) => {
  const list = action((session, task: string | undefined, _own: ListOptions, command: Command) => {
    // Commander gives `raised` the flags that follow `raised list`.
    const options = command.optsWithGlobals<ListOptions>();
    return task === undefined ? showQueue(session, options) : showTask(session, task, options);
  });
  const raised = withListOptions(program.command('raised'))
    .description('list and decide the questions and notes that agents raised')
    .addHelpText('after', EXAMPLES)
    .action(list);
  withListOptions(raised.command('list'))
    .description('list the items, as "lazy raised" alone does')
    .action(list);
  const onItem = (name: string, description: string): Command =>
    raised
      .command(name)
      .description(description)
      .argument('<id>', "the item's id, or a unique start of it");

  onItem('show', 'show an item in full, and those like it').action(action(show));
  onItem('respond', 'answer an item')
    .option('-m, --message <text>', 'the answer; by default from stdin or $EDITOR')
    .option('--option <number>', "choose one of the agent's options", wholeNumber)
    .action(action(respond));
  onItem('promote', 'make an item a task of its own')
    .option('--subtask', 'under its task, instead of beside it')
    .option('--now', 'make the task at once, which cannot be undone')
    .option('--goal <text>', "the task's goal; by default the item's first sentence")
    .option('--code <code>', "the task's short name")
    .option('-m, --message <text>', 'more instructions for the task')
    .action(
      action((session, id: string, { subtask, now, goal, code, message }: PromoteOptions) => {
        const decision = subtask ? 'promote_subtask' : 'promote_peer';
        return decide(session, { id, decision, now, goal, code, text: message });
      }),
    );
  const plainDecisions = [
    ['dismiss', 'say that an item needs nothing done'],
    ['acknowledge', 'say that you have taken note of an item'],
  ] as const;
  for (const [decision, description] of plainDecisions) {
    onItem(decision, description)
      .option('-m, --message <text>', 'a remark for the agent')
      .action(
        action((session, id: string, { message }: Remark) =>
          decide(session, { id, decision, text: message }),
        ),
      );
  }
  onItem('undo', 'take back a decision that the agent has not read').action(
    action(async (session, id: string) => {
      const item = await session.call('lazy/raised/undo', { id });
      await session.print(item, () => `Item ${item.id} is open again.`);
    }),
  );
  onItem('flag', 'choose whether an item holds up accept')
    .addArgument(raised.createArgument('<kind>').choices(['blocking', 'fyi']))
    .action(
      action(async (session, id: string, kind: string) => {
        const item = await session.call('lazy/raised/flag', { id, blocking: kind === 'blocking' });
        await session.print(
          item,
          () => `Item ${item.id} is ${item.blocking ? 'blocking' : 'an FYI'}.`,
        );
      }),
    );
};

function withListOptions(command: Command): Command {
  return command
    .argument('[task]', "show one task's items in full; leave out for the project's queue")
    .option('--all', 'include the items that are decided')
    .addOption(new Option('--blocking', 'only those that hold up accept').conflicts('fyi'))
    .option('--fyi', 'only those that do not')
    .option('--recurring', 'only those that were raised more than once')
    .addOption(new Option('--tasks <which>', 'only on such tasks').choices(['open', 'ended']));
}

async function showQueue(session: Session, options: ListOptions): Promise<void> {
  const client = await session.connect();
  const rows = await client.all('lazy/raised/queue', {
    blocking: wantedFlag(options),
    show: options.all ? 'all' : 'open',
    taskEnded: options.tasks && options.tasks === 'ended',
    recurringOnly: options.recurring,
  });
  await session.print(rows, async () =>
    rows.length === 0 ? noneFound(options) : paragraphs(await raisedTable(rows), HOW_TO_DECIDE),
  );
}

async function showTask(session: Session, task: string, options: ListOptions): Promise<void> {
  if (options.recurring || options.tasks) {
    throw new UsageError("--recurring and --tasks filter the project's queue.", {
      next: 'Leave out the task.',
    });
  }
  const blocking = wantedFlag(options);
  const isCurrent = ({ state }: RaisedItem): boolean => state === 'open' || state === 'pending';
  const items = (await session.all('lazy/raised/list', { task }))
    .filter((item) => options.all === true || isCurrent(item))
    .filter((item) => blocking === undefined || item.blocking === blocking)
    .sort((a, b) => Number(b.blocking) - Number(a.blocking));
  const hint = items.some(({ state }) => state === 'open') ? HOW_TO_DECIDE : '';
  await session.print(items, () =>
    items.length === 0
      ? noneFound(options)
      : paragraphs(items.map(renderRaised).join('\n\n'), hint),
  );
}

async function show(session: Session, id: string): Promise<void> {
  const item = await session.call('lazy/raised/get', { id });
  await session.print(item, async () =>
    paragraphs(
      renderRaised(item),
      item.similar.length === 0 ? '' : `Like it:\n${await raisedTable(item.similar)}`,
    ),
  );
}

async function respond(
  session: Session,
  id: string,
  { message, option }: Remark & { option?: number },
): Promise<void> {
  let words = message === undefined ? null : fromFlag(message);
  if (option !== undefined) {
    const chosen = (await session.call('lazy/raised/get', { id })).options[option - 1];
    if (chosen === undefined) {
      throw new Refusal('option_not_found', `Item ${id} has no option ${option}.`, {
        next: 'See which it has.',
        command: `lazy raised show ${id}`,
      });
    }
    words = fromFlag(paragraphs(chosen, message ?? ''));
  }
  words ??= await typedResponse(session, id);
  const { text } = words;
  await deliver(words, () => decide(session, { id, decision: 'respond', text }));
}

async function typedResponse(session: Session, id: string): Promise<Words> {
  if (!session.isInteractive) return (await fromStdin(session)) ?? fromFlag('');
  // A mistyped id should be found out before the answer is written.
  await session.call('lazy/raised/get', { id });
  return fromEditor(session, '');
}

async function decide(session: Session, params: Input<'lazy/raised/decide'>): Promise<void> {
  const item = await session.call('lazy/raised/decide', params);
  await session.print(item, () => decisionLine(item));
}

function wantedFlag({ blocking, fyi }: ListOptions): boolean | undefined {
  return fyi ? false : blocking;
}

function noneFound({ all }: ListOptions): string {
  return all
    ? 'No raised item was found.'
    : 'No open item was found. --all shows decided ones too.';
}
