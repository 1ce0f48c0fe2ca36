import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import { Option } from 'commander';
import type { FileChange } from '../../../shared/file-change';
import { counted, revealControls } from '../../../shared/plain-text';
import { fileName } from '../output/failure';
import { paint } from '../output/style';
import { renderTable } from '../output/table';
import type { Register, Session } from '../session';
import { wholeNumber } from './numbers';

interface DiffOptions {
  stat?: boolean;
  nameOnly?: boolean;
  turn?: number;
}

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
    .addHelpText('after', '\nWhen piped, it prints a patch that "git apply" accepts.')
    .action(action(diff));
};

async function diff(session: Session, task: string, options: DiffOptions): Promise<void> {
  const client = await session.connect();
  const scope = { task, turn: options.turn };
  const openPatch = async (): Promise<AsyncIterable<Buffer>> =>
    client.read((await client.call('lazy/diff/patch', scope)).stream);

  if (options.stat || options.nameOnly) {
    const files = await client.all('lazy/diff/files', scope);
    await session.print({ files }, () =>
      options.stat ? renderStat(files) : files.map(({ path }) => fileName(path)).join('\n'),
    );
  } else if (session.json) {
    const files = await client.all('lazy/diff/files', scope);
    const chunks: Buffer[] = [];
    for await (const chunk of await openPatch()) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    // A JSON string cannot hold a file in another encoding, so then the bytes go along too.
    const exact = isUtf8(bytes) ? {} : { patchBase64: bytes.toString('base64') };
    await session.print({ files, patch: bytes.toString(), ...exact }, () => '');
  } else {
    const patch = await openPatch();
    let isEmpty = true;
    for await (const piece of process.stdout.isTTY ? forReading(patch) : patch) {
      isEmpty = false;
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    }
    if (isEmpty)
      session.progress.show({ kind: 'notice', message: 'There are no committed changes.' });
  }

  if (options.turn !== undefined || session.json) return;
  const { total } = await client.call('lazy/diff/uncommitted', { task });
  if (total === 0) return;
  const message = `This leaves out ${counted(total, 'uncommitted file')}; see "lazy status ${task}".`;
  session.progress.show({ kind: 'notice', message });
}

async function renderStat(files: FileChange[]): Promise<string> {
  const sum = (side: 'additions' | 'deletions'): number =>
    files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const table = await renderTable(
    [],
    files.map(({ status, path, oldPath, additions, deletions }) => [
      { text: status.replace('_', ' '), colour: 'dim' },
      additions === null ? 'binary' : { text: `+${additions}`, colour: 'green' },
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
