import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { driveProject, quietConfig, stopDaemons } from './project-driver';
import { sandboxIn } from './sandbox-folder';
import { ADDS_C } from './shell-agent';

/**
 * Every test has a new home, and would compile the daemon and the CLI afresh. This gives the
 * sandboxes of this run one code cache in `folder`, and fills it by taking a task to its accept.
 */
export async function warmCodeCache(folder: string, bundles: string) {
  process.env.LAZY_TEST_CODE_CACHE = join(folder, 'code-cache');
  mkdirSync(process.env.LAZY_TEST_CODE_CACHE, { mode: 0o700 });
  const box = sandboxIn(join(folder, 'warm'));
  const p = driveProject({
    repository: box.repository(),
    env: { ...box.env, DOCKER_HOST: `unix://${box.folder}/no-engine.sock` },
    bundles,
    defaults: quietConfig(ADDS_C),
    onEnd: () => undefined,
  });
  p.resetConfig();
  try {
    await p.start('warm');
    await p.lazy('wait', 'warm');
    await p.lazy('accept', 'warm', '--yes');
  } finally {
    await stopDaemons(box.env.LAZY_HOME);
    rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
