import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder } from '../home/layout';

/**
 * Has `fill` write a folder of bundles, which then appears whole or not at all. One that has the
 * file `mark` is left as it is.
 */
export function installFolder(folder: string, mark: string, fill: (draft: string) => void): void {
  const isWhole = (): boolean => existsSync(join(folder, mark));
  if (isWhole()) return;

  makePrivateFolder(dirname(folder));
  const draft = mkdtempSync(join(dirname(folder), '.draft-'));
  try {
    fill(draft);
    // A package.json further up must not decide how these files are read.
    writeFileSync(join(draft, 'package.json'), '{ "type": "commonjs" }\n');
    // In this order, since a folder that appears between the two looks is another client's, and whole.
    if (existsSync(folder) && !isWhole()) rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } catch (error) {
    // Unless another client got there first, with the same files.
    if (!isWhole()) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
