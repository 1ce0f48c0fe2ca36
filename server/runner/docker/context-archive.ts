import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { pack, type Headers, type Pack } from 'tar-stream';
import { messageOf, Refusal } from '../../../shared/refusal';
import type { ContextFile } from './context-files';

export interface BuildContext {
  root: string;
  files: ContextFile[];
  /** Takes the place of any file with that path. */
  dockerfile: { path: string; text: string };
  /** More files that are not on disk, by path. */
  added?: Record<string, string>;
}

/** The context as a tar stream, read from disk only as fast as the engine takes it. */
export function archiveContext(context: BuildContext): Readable {
  const archive = pack();
  // The packer can stop without an error, which would leave a build waiting for the rest.
  const output = archive.pipe(new PassThrough());
  archive.on('error', (error) => output.destroy(unreadableContext(error)));
  output.on('close', () => archive.destroy());
  addEntries(archive, context).then(
    () => archive.finalize(),
    (error: unknown) => output.destroy(unreadableContext(error)),
  );
  return output;
}

export function unreadableContext(error: unknown): Refusal {
  return new Refusal(
    'build_context_unreadable',
    `A file that the image copies cannot be read, or is changing: ${messageOf(error)}`,
    { next: 'Make it readable or list it in .dockerignore, then try again.' },
  );
}

async function addEntries(archive: Pack, context: BuildContext): Promise<void> {
  const { root, files, dockerfile, added } = context;
  const add = (header: Headers, content: Readable): Promise<void> =>
    pipeline(content, archive.entry(header));

  for (const [name, content] of Object.entries({ [dockerfile.path]: dockerfile.text, ...added })) {
    const text = Buffer.from(content);
    await add({ name, size: text.length }, Readable.from([text]));
  }
  for (const { path, stats, link } of files) {
    if (path === dockerfile.path) continue;
    const header = { name: path, mode: stats.mode & 0o7777, mtime: stats.mtime };
    if (stats.isFile() && stats.size > 0) {
      // Never past the size in the header, even if the file has grown since.
      const content = createReadStream(join(root, path), { end: stats.size - 1 });
      await add({ ...header, size: stats.size }, content);
      if (content.bytesRead < stats.size) throw new Error(`${path} became shorter`);
    } else {
      const type = link !== null ? 'symlink' : stats.isFile() ? 'file' : 'directory';
      await new Promise<void>((resolve, reject) => {
        archive.entry({ ...header, type, linkname: link }, '', (error) =>
          error ? reject(error) : resolve(),
        );
      });
    }
  }
}
