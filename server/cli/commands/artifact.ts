import { stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { formatSize } from '../../../shared/artifact-size';
import { revealControls } from '../../../shared/plain-text';
import type { ArtifactInfo } from '../../../shared/protocol/artifacts';
import { messageOf, Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { ago } from '../../../shared/time-text';
import { readFiles, sendFiles } from '../attachments';
import { renderTable } from '../output/table';
import { confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const artifactCommands: Register = (program, action) => {
  const artifact = program
    .command('artifact')
    .description('list, add and fetch the files that are kept with a task');
  artifact
    .command('list')
    .description("list a task's artifacts")
    .argument('<task>')
    .action(
      action(async (session, task: string) => {
        const { artifacts } = await session.call('lazy/artifacts/list', { task });
        await session.print(artifacts, () =>
          artifacts.length === 0 ? 'The task has no artifacts.' : artifactTable(artifacts),
        );
      }),
    );
  artifact
    .command('add')
    .description('keep files with a task')
    .argument('<task>')
    .argument('<files...>')
    .option('--attach', 'also give them to the agent on its next turn')
    .action(
      action(async (session, task: string, paths: string[], options: { attach?: boolean }) => {
        const destination = { task, attach: options.attach ?? false };
        const added = await sendFiles(session, destination, await readFiles(session, paths));
        await session.print(added, () => artifactTable(added));
      }),
    );
  artifact
    .command('get')
    .description('print an artifact, or save it')
    .argument('<task>')
    .argument('<artifact>', 'its id, or a name for the newest of that name')
    .option(
      '-o, --output <file>',
      'write it to this file; replacing one asks first, or needs --yes',
    )
    .addHelpText('after', '\nWith --json and no --output, the bytes are in "base64".')
    .action(action(get));
};

async function get(
  session: Session,
  task: string,
  wanted: string,
  { output }: { output?: string },
): Promise<void> {
  const { stream, artifact } = await session.call('lazy/artifacts/get', { task, artifact: wanted });
  const bytes = await buffer((await session.connect()).read(stream));
  if (output !== undefined) {
    const path = resolve(session.folder, output);
    const again = `lazy artifact get ${task} ${artifact.id} -o ${shellQuote(output)} --yes`;
    await requireConsentToReplace(session, output, again);
    await writeFile(path, bytes).catch((error: unknown) => {
      throw new Refusal('file_unwritable', `${output} cannot be written: ${messageOf(error)}`, {
        next: 'Name a file in a folder that you can write to.',
      });
    });
    await session.print({ ...artifact, path }, () => `Wrote ${output}.`);
  } else if (session.json) {
    await session.print({ ...artifact, base64: bytes.toString('base64') }, () => '');
  } else if (!process.stdout.isTTY) {
    process.stdout.write(bytes);
  } else if (artifact.mediaType === 'text/plain') {
    process.stdout.write(revealControls(bytes.toString().replaceAll('\r\n', '\n')));
  } else {
    throw new UsageError(`${artifact.name} is not text, so it is not printed to a terminal.`, {
      next: 'Save it instead.',
      command: `lazy artifact get ${task} ${artifact.id} -o ${shellQuote(artifact.name)}`,
    });
  }
}

async function requireConsentToReplace(
  session: Session,
  file: string,
  command: string,
): Promise<void> {
  // A path that cannot be looked at cannot be written either, and the write says why.
  const existing = await stat(resolve(session.folder, file)).catch(() => null);
  if (session.yes || !existing?.isFile()) return;
  if (session.isInteractive && (await confirm(`Replace ${file}?`))) return;
  throw new Refusal('file_exists', `${file} already exists, and was left as it is.`, {
    next: 'Name another file, or replace it with --yes.',
    command,
  });
}

function artifactTable(artifacts: ArtifactInfo[]): Promise<string> {
  return renderTable(
    ['ID', 'SIZE', 'TYPE', 'BY', 'ADDED', 'NAME'],
    artifacts.map(({ id, size, mediaType, actor, actorName, at, name, attachment }) => [
      String(id),
      formatSize(size),
      mediaType,
      actorName ?? actor,
      ago(at),
      name + delivery(attachment),
    ]),
    ['TYPE', 'ADDED', 'BY'],
  );
}

function delivery(attachment: ArtifactInfo['attachment']): string {
  if (attachment === null) return '';
  const turn = attachment.deliveredInTurn;
  return turn === null ? ' (waits for the next turn)' : ` (attached to turn ${turn})`;
}
