import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BUNDLES, runInHost } from './project';
import { driveProject } from './project-driver';
import { sandbox } from './sandbox';

/** A member's own computer: an empty home, and an empty folder that is no repository. */
export function memberMachine(extraEnv: Record<string, string> = {}) {
  const box = sandbox();
  const root = join(box.folder, 'work');
  mkdirSync(root);
  const driver = driveProject({
    repository: box.repositoryAt(root),
    env: { ...box.env, DOCKER_HOST: `unix://${box.folder}/no-engine.sock`, ...extraEnv },
    bundles: BUNDLES,
    defaults: {},
    onEnd: onTestFinished,
    runInHost,
  });
  return { ...driver, box };
}
