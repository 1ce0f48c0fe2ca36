import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { type ProjectOptions, projectIn } from './project';
import { stopDaemons } from './project-driver';
import { sandboxIn } from './sandbox-folder';

/** One project and one daemon for all the tests of a suite. It is usable once they run. */
export function suiteProject(options: ProjectOptions = {}) {
  const p = {} as ReturnType<typeof projectIn>;
  beforeAll(() => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lazy-test-')));
    Object.assign(p, projectIn(sandboxIn(folder), options));
  });
  afterAll(async () => {
    await stopDaemons(p.env.LAZY_HOME);
    rmSync(p.box.folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return p;
}
