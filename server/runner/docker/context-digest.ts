import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { ContextFile } from './context-files';

type DigestsByStamp = Map<string, string>;

/** For each root, the contents seen in its last scan. */
const lastScans = new Map<string, DigestsByStamp>();

/** A file system's clock is coarse, so a file this new can change again and keep its stamp. */
const UNSETTLED_MS = 2000;

/** Changes with the names, modes and contents of the files. Reads only those whose stat changed. */
export async function digestContext(root: string, files: ContextFile[]): Promise<string> {
  const known = lastScans.get(root);
  const seen: DigestsByStamp = new Map();
  const whole = createHash('sha256');
  const settledBefore = Date.now() - UNSETTLED_MS;
  for (const { path, stats, link } of files) {
    let content = link;
    if (stats.isFile()) {
      const stamp = [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join('\0');
      content = known?.get(stamp) ?? (await digestFile(join(root, path)));
      if (stats.ctimeMs < settledBefore) seen.set(stamp, content);
    }
    whole.update(JSON.stringify([path, stats.mode, content]));
  }
  lastScans.set(root, seen);
  return whole.digest('hex');
}

async function digestFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
