import { resolve } from 'node:path';
import { Option } from 'commander';
import { describeIndexChange } from '../../../shared/memory-words';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { MemoryView } from '../../../shared/protocol/memory';
import { problemOf } from '../../../shared/refusal';
import { ago } from '../../../shared/time-text';
import {
  checkedMessage,
  deliver,
  fromFile,
  fromFlag,
  fromRevision,
  fromStdin,
  type Words,
} from '../long-text';
import { indent, paint } from '../output/style';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { wholeNumber } from './numbers';
import { type SummaryOptions, withSummaryOptions } from './summary-options';

interface SaveOptions {
  message?: string;
  file?: string;
  description?: string;
}

const BY_AGENT = ['summarize', 'agent', 'model'];

const UNDO = 'To undo: lazy memory compact --undo';

const COMPACT_HELP = `
The index then gives only the names of today's memories, or a summary of them. Each can still be
listed, read and searched for. A memory that is saved later gets a full line again.`;

export const memoryCommands: Register = (program, action) => {
  const memory = program.command('memory').description('keep what every agent should know');
  memory
    .command('list', { isDefault: true })
    .description('list the memories')
    .option('--removed', 'list those that have been removed instead')
    .action(action(list));
  memory
    .command('show')
    .description('print a memory')
    .argument('<name>')
    .option('--history', 'print every text that it has had, newest first')
    .action(action(show));
  memory
    .command('save')
    .description('save a memory, or a new version of one')
    .argument('<name>')
    .option('-m, --message <text>', 'what to remember')
    .addOption(new Option('--file <path>', 'take the text from this file').conflicts('message'))
    .option('-d, --description <line>', "its line in the index (default: the text's first line)")
    .addHelpText('after', '\nWithout -m or --file, the text comes from stdin or $EDITOR.')
    .action(action(save));
  memory
    .command('remove')
    .description('take a memory out of the index; it can be restored')
    .argument('<name>')
    .action(action(remove));
  memory
    .command('restore')
    .description('bring back a removed memory, or an earlier version')
    .argument('<name>')
    .argument('[version]', 'as "show --history" numbers it', wholeNumber)
    .action(action(restore));
  memory
    .command('index')
    .description('print the index as prompts have it')
    .action(action(printIndex));
  withSummaryOptions(memory.command('compact'), 'the summary')
    .description('make the index smaller, and keep every memory')
    .addOption(
      new Option('--summary-file <path>', 'use this text for the index; - is stdin').conflicts(
        BY_AGENT,
      ),
    )
    .addOption(
      new Option('--undo', 'undo the last compaction').conflicts(['summaryFile', ...BY_AGENT]),
    )
    .addHelpText('after', COMPACT_HELP)
    .action(action(compact));
};

async function list(session: Session, { removed }: { removed?: boolean }): Promise<void> {
  const client = await session.connect();
  const items = await client.all('lazy/memory/list', { filter: removed ? 'removed' : 'current' });
  await session.print(items, () => {
    if (items.length === 0) {
      return removed ? 'No removed memories.' : 'No memories. Save one with: lazy memory save NAME';
    }
    return renderTable(
      ['NAME', removed ? 'REMOVED' : 'SAVED', 'DESCRIPTION'],
      items.map(({ name, at, removedAt, description }) => [
        name,
        ago(removedAt ?? at),
        description,
      ]),
    );
  });
}

async function show(
  session: Session,
  name: string,
  { history }: { history?: boolean },
): Promise<void> {
  if (history) {
    const versions = await session.all('lazy/memory/versions', { name });
    return session.print(versions, () => paragraphs(...versions.map(renderVersion)));
  }
  const memory = await session.call('lazy/memory/get', { name });
  await session.print(memory, () =>
    paragraphs(heading(memory.name, memory), plainText(memory.body).trimEnd()),
  );
}

function renderVersion(memory: MemoryView): string {
  const title = `Version ${memory.version}${memory.removedAt === null ? ', current' : ''}`;
  return `${heading(title, memory)}\n${indent(plainText(memory.body).trimEnd())}`;
}

function heading(title: string, { description, actor, actorName, at }: MemoryView): string {
  const facts = paint('dim', `(${oneLine(actorName ?? actor)}, ${ago(at)})`);
  return `${paint('bold', title)}: ${description} ${facts}`;
}

async function save(session: Session, name: string, options: SaveOptions): Promise<void> {
  const words = checkedMessage(await textFor(session, name, options));
  const { description } = options;
  const memory = await deliver(words, () =>
    session.call('lazy/memory/save', { name, body: words.text, description }),
  );
  await session.print(memory, () => `Saved ${memory.name}: ${memory.description}`);
}

async function textFor(session: Session, name: string, options: SaveOptions): Promise<Words> {
  const { message, file, description } = options;
  if (message !== undefined) return fromFlag(message);
  if (file !== undefined) return fromFile(session, file, resolve(session.folder, file));
  if (session.isInteractive) return fromRevision(session, (await presentText(session, name)) ?? '');
  const piped = await fromStdin(session);
  if (piped !== null) return piped;
  const kept = description === undefined ? null : await presentText(session, name);
  if (kept !== null) return fromFlag(kept);
  throw new UsageError('No text was given.', {
    next: 'Give it with --message or --file, or on stdin.',
  });
}

/** A bad name is refused here, before anything is typed. */
async function presentText(session: Session, name: string): Promise<string | null> {
  try {
    return (await session.call('lazy/memory/get', { name })).body;
  } catch (error) {
    if (['memory_not_found', 'memory_removed'].includes(problemOf(error).code)) return null;
    throw error;
  }
}

async function remove(session: Session, typed: string): Promise<void> {
  const { name } = await session.call('lazy/memory/remove', { name: typed });
  await session.print({ name }, () => `Removed ${name}. To undo: lazy memory restore ${name}`);
}

async function restore(session: Session, name: string, version: number | undefined): Promise<void> {
  const memory = await session.call('lazy/memory/restore', { name, version });
  await session.print(memory, () => `Restored ${memory.name}: ${memory.description}`);
}

async function printIndex(session: Session): Promise<void> {
  const index = await session.call('lazy/memory/index', {});
  await session.print(
    index,
    () => index.text?.trimEnd() ?? 'There are no memories, so prompts have no index.',
  );
}

async function compact(
  session: Session,
  options: SummaryOptions & { summaryFile?: string; undo?: boolean },
): Promise<void> {
  if (options.summarize) return summarize(session, options);
  const { summaryFile: file, undo } = options;
  const words =
    file === undefined ? null : await fromFile(session, file, resolve(session.folder, file));
  const change = await deliver(words, () =>
    undo
      ? session.call('lazy/memory/uncompact', {})
      : session.call('lazy/memory/compact', { summary: words?.text }),
  );
  const wayBack = change.isChanged && !undo ? ` ${UNDO}` : '';
  await session.print(change, () => describeIndexChange(change) + wayBack);
}

async function summarize(session: Session, { agent, model }: SummaryOptions): Promise<void> {
  const change = await session.call('lazy/memory/summarize', { agent, model });
  await session.print(change, () =>
    paragraphs(indent(plainText(change.summary.text)), `${describeIndexChange(change)} ${UNDO}`),
  );
}
