import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import type { ForgeKind } from '../../../shared/forge';
import { type ProjectOptions, projectIn } from '../project';
import { type Config, stopDaemons } from '../project-driver';
import { sandbox } from '../sandbox';
import { type Sandbox, sandboxIn } from '../sandbox-folder';
import { connectProject } from './connect-project';
import { startForge } from './start';
import type { TestForge } from './test-forge';

export interface ForgeProjectOptions extends ProjectOptions {
  isPublic?: boolean;
  /** False stores no token. */
  hasToken?: boolean;
}

export type ForgeProject = Awaited<ReturnType<typeof forgeProjectIn>>;

/** A project for the current test, whose origin is a new repository on `forge` with its `main`. */
export async function forgeProject(forge: TestForge, options: ForgeProjectOptions = {}) {
  const box = sandbox();
  onTestFinished(() => stopDaemons(box.env.LAZY_HOME));
  return forgeProjectIn(box, forge, options);
}

/** One forge, one project and one daemon for all the tests of a suite. It is usable once they run. */
export function suiteForgeProject(kind: ForgeKind, options: ForgeProjectOptions = {}) {
  const p = {} as ForgeProject;
  let box: Sandbox;
  let forge: TestForge | undefined;
  beforeAll(async () => {
    box = sandboxIn(realpathSync(mkdtempSync(join(tmpdir(), 'lazy-test-'))));
    forge = await startForge(kind);
    Object.assign(p, await forgeProjectIn(box, forge, options));
  }, 300_000);
  afterAll(async () => {
    await stopDaemons(box.env.LAZY_HOME);
    await forge?.stop();
    rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return p;
}

/** The caller stops its daemon. */
export async function forgeProjectIn(box: Sandbox, forge: TestForge, options: ForgeProjectOptions) {
  const p = projectIn(box, options);
  const origin = await forge.newRepository({ isPublic: options.isPublic });
  const { remote, storeToken } = await connectProject(p, forge.kind, origin);
  if (options.hasToken ?? true) await storeToken(origin.token);

  function resetConfig(changes: Config = {}) {
    p.resetConfig({ remote });
    p.configure(changes);
  }
  if (options.config !== null) resetConfig(options.config);
  return { ...p, forge, origin, storeToken, resetConfig };
}
