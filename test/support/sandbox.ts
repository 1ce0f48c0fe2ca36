import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sandboxIn } from './sandbox-folder';

export { writeFiles } from './sandbox-folder';

/** A folder that is removed when the current test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lazy-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A sandbox for the current test. */
export function sandbox() {
  return sandboxIn(temporaryFolder());
}
