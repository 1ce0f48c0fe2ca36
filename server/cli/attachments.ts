import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { requireArtifactSize } from '../../shared/artifact-size';
import type { ArtifactInfo } from '../../shared/protocol/artifacts';
import { repeated } from './repeated-option';
import type { Session } from './session';
import { unreadableFile } from './unreadable-file';

export interface AttachOptions {
  attach?: string[];
}

export interface LocalFile {
  name: string;
  bytes: Buffer;
}

export function withAttachOption(command: Command): Command {
  return command.option(
    '--attach <file>',
    'give the agent a file or an image; may be repeated',
    repeated,
  );
}

/** They wait for the task's next turn. If one cannot be read, none is sent. */
export async function uploadAttachments(
  session: Session,
  task: string,
  files: readonly string[] | undefined,
): Promise<void> {
  await sendFiles(session, { task, attach: true }, await readFiles(session, files));
}

export async function readFiles(
  session: Session,
  paths: readonly string[] = [],
): Promise<LocalFile[]> {
  const files: LocalFile[] = [];
  for (const path of paths) files.push({ name: basename(path), bytes: await read(session, path) });
  return files;
}

export async function sendFiles(
  session: Session,
  destination: { task: string; attach: boolean },
  files: readonly LocalFile[],
): Promise<ArtifactInfo[]> {
  const added: ArtifactInfo[] = [];
  for (const { name, bytes } of files) {
    const params = { ...destination, name, base64: bytes.toString('base64') };
    added.push(await session.call('lazy/artifacts/add', params));
  }
  return added;
}

async function read(session: Session, path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const source: AsyncIterable<Buffer> = createReadStream(resolve(session.folder, path));
    for await (const chunk of source) {
      chunks.push(chunk);
      size += chunk.length;
      requireArtifactSize(path, size);
    }
  } catch (error) {
    throw unreadableFile(path, error, 'Name a file that you can read.');
  }
  return Buffer.concat(chunks);
}
