import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { StringDecoder } from 'node:string_decoder';
import { Option } from 'commander';
import type { FileChange } from '../../../shared/file-change';
import { counted, fileName, revealControls } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import { paint } from '../output/style';
import { renderTable } from '../output/table';
import type { Register, Session } from '../session';
import { wholeNumber } from './numbers';

interface DiffOptions {
  stat?: boolean;
  nameOnly?: boolean;
  turn?: number;
  commit?: string;
  sinceReview?: boolean;
  region?: string;
  markReviewed?: boolean;
}

type Listing = Omit<Result<'lazy/diff/files'>, 'items' | 'next' | 'total'> & {
  files: FileChange[];
};

const HELP = `
When piped, it prints a patch that "git apply" accepts.
Your last review is the head at your last unblock, or at your last --mark-reviewed.

Example:
  lazy diff fix-login --since-review --mark-reviewed`;

export const diffCommand: Register = (program, action) => {
  program
    .command('diff')
    .description("show a task's committed changes")
    .argument('<task>')
    .addOption(
      new Option('--stat', 'list the files, with lines added and removed').conflicts('nameOnly'),
    )
    .option('--name-only', 'list only the paths')
    .option('--turn <number>', 'show what one turn changed', wholeNumber)
    .addOption(new Option('--commit <id>', 'show what one commit changed').conflicts('turn'))
    .addOption(
      new Option(
        '--since-review',
        'show what changed since your last review, without what syncs brought in',
      ).conflicts(['turn', 'commit']),
    )
    .option('--region <id>', 'show only the files of one region; see "lazy regions"')
    .addOption(
      new Option('--mark-reviewed', 'then record that you have reviewed this head').conflicts([
        'turn',
        'commit',
        'region',
      ]),
    )
    // The whole branch is the default. Scripts that ask for it by name keep working.
    .addOption(new Option('--full-branch').hideHelp())
    .addHelpText('after', HELP)
    .action(action(diff));
};

async function diff(session: Session, task: string, options: DiffOptions): Promise<void> {
  const client = await session.connect();
  const { turn, commit, sinceReview, region } = options;
  const first = await client.call('lazy/diff/files', { task, turn, commit, sinceReview, region });
  const { from, to, conflicts } = first;
  // The agent may commit meanwhile, and the mark has to be for what was shown.
  const shown = { task, region, range: { from, to } };
  const files = first.next === null ? first.items : await client.all('lazy/diff/files', shown);
  const listing: Listing = { files, from, to, conflicts, reviewed: first.reviewed };
  const openPatch = async (): Promise<AsyncIterable<Buffer>> =>
    client.read((await client.call('lazy/diff/patch', shown)).stream);
  const mark = async (): Promise<Listing['reviewed']> =>
    options.markReviewed ? client.call('lazy/diff/mark', { task, head: to }) : first.reviewed;

  const isListOnly = options.stat ?? options.nameOnly ?? false;
  if (session.json) {
    const patch = isListOnly ? {} : await patchAsJson(await openPatch());
    await session.print({ ...listing, ...patch, reviewed: await mark() }, () => '');
    return;
  }

  if (isListOnly) {
    await session.print(listing, () =>
      options.stat ? renderStat(files) : files.map(({ path }) => fileName(path)).join('\n'),
    );
  } else if (files.length > 0) {
    await printPatch(await openPatch());
  } else {
    const isSince = sinceReview && listing.reviewed !== null;
    session.notice(`There are no committed changes${isSince ? ' since your last review' : ''}.`);
  }

  if (sinceReview && listing.reviewed === null) {
    session.notice(`You have not reviewed ${task} before, so this is its whole branch.`);
  }
  for (const path of conflicts) {
    session.notice(
      `${fileName(path)} conflicted with a sync since your review; check its resolution.`,
    );
  }
  await mark();
  if (options.markReviewed) session.notice(`Marked ${task} as reviewed up to ${to.slice(0, 8)}.`);

  if (turn !== undefined || commit !== undefined) return;
  const { total } = await client.call('lazy/diff/uncommitted', { task });
  if (total === 0) return;
  session.notice(
    `This leaves out ${counted(total, 'uncommitted file')}; see "lazy status ${task}".`,
  );
}

async function patchAsJson(patch: AsyncIterable<Buffer>): Promise<object> {
  const bytes = await buffer(patch);
  // A JSON string cannot hold a file in another encoding, so then the bytes go along too.
  const exact = isUtf8(bytes) ? {} : { patchBase64: bytes.toString('base64') };
  return { patch: bytes.toString(), ...exact };
}

async function printPatch(patch: AsyncIterable<Buffer>): Promise<void> {
  for await (const piece of process.stdout.isTTY ? forReading(patch) : patch) {
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

async function renderStat(files: FileChange[]): Promise<string> {
  const sum = (side: 'additions' | 'deletions'): number =>
    files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const table = await renderTable(
    [],
    files.map(({ status, kind, path, oldPath, additions, deletions }) => [
      { text: status.replace('_', ' '), colour: 'dim' },
      additions === null ? kind : { text: `+${additions}`, colour: 'green' },
      deletions === null ? '' : { text: `-${deletions}`, colour: 'red' },
      oldPath === null ? fileName(path) : `${fileName(oldPath)} -> ${fileName(path)}`,
    ]),
  );
  const total = `${counted(files.length, 'file')} changed, +${sum('additions')} -${sum('deletions')}`;
  return files.length === 0 ? total : `${table}\n${total}`;
}

/** The patch for a terminal: coloured, with control characters shown and binary data left out. */
async function* forReading(patch: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder('utf8');
  let part: 'header' | 'hunks' | 'binary' = 'header';
  const render = (raw: string): string => {
    const line = revealControls(raw.replace(/\r$/, ''));
    if (line.startsWith('diff --git ')) part = 'header';
    else if (line.startsWith('@@')) part = 'hunks';
    else if (part === 'header' && line === 'GIT binary patch') {
      part = 'binary';
      return `${paint('dim', '(binary content)')}\n`;
    }
    if (part === 'binary') return '';
    if (part === 'header') return `${paint('bold', line)}\n`;
    const colour = ({ '@': 'cyan', '+': 'green', '-': 'red' } as const)[line.charAt(0)];
    return `${colour === undefined ? line : paint(colour, line)}\n`;
  };

  let unfinished = '';
  for await (const chunk of patch) {
    const lines = (unfinished + decoder.write(chunk)).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines.map(render).join('');
  }
}
