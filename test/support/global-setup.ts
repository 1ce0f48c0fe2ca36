import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { messageOf } from '../../shared/refusal';
import { whyNoWorkbench } from '../vscode/support/programs';
import { whyNoGitea } from './forges/gitea/program';
import { mountMemoryFolder } from './memory-folder';
import { whyNoNginx } from './nginx';
import { installSmallPrograms, SECRET_SERVICE } from './small-programs';
import { announce, findProgram, isRoot } from './test-engine/programs';
import { startTestEngine, type TestEngine } from './test-engine/start';
import { warmCodeCache } from './warm-code-cache';

export type Requirement =
  | 'engine'
  | 'claude'
  | 'codex'
  | 'pi'
  | 'git-lfs'
  | 'gitea'
  | 'nginx'
  | 'zsh'
  | 'tmux'
  | 'root'
  | 'unzip'
  | 'vscode'
  | 'secret-service';

declare module 'vitest' {
  export interface ProvidedContext {
    engine: Pick<TestEngine, 'host' | 'image' | 'baseImage'> | null;
    /** For each requirement, why it is not met, or null. */
    whyMissing: Record<Requirement, string | null>;
    /** The file in which workers list the suites that they skip. */
    skipLog: string;
  }
}

export default async function setUp(project: TestProject) {
  buildBundles(project.config.root);
  // The suites that need them say so, and the others can still run.
  await installSmallPrograms().catch((error) => announce(messageOf(error)));

  // An engine sees only what was mounted before it started. It may outlive the run, so its own
  // files stay on the disk.
  const memory = mountMemoryFolder();
  let whyNoEngine: string | null = null;
  const engine = await startTestEngine().catch((error) => {
    whyNoEngine = messageOf(error);
    return null;
  });
  if (memory) process.env.TMPDIR = memory;
  const whyNoProgram = (name: string) => (findProgram(name) ? null : `${name} is not installed.`);

  const folder = mkdtempSync(join(tmpdir(), 'lazy-test-run-'));
  const skipLog = join(folder, 'skipped');
  writeFileSync(skipLog, '');

  // If lazy is so broken that this fails, the tests say how.
  await warmCodeCache(folder, join(project.config.root, 'dist')).catch((error) =>
    announce(`The code cache could not be filled: ${messageOf(error)}`),
  );

  project.provide('skipLog', skipLog);
  project.provide(
    'engine',
    engine && { host: engine.host, image: engine.image, baseImage: engine.baseImage },
  );
  project.provide('whyMissing', {
    engine: whyNoEngine,
    ...(engine?.whyNoAgent ?? { claude: whyNoEngine, codex: whyNoEngine, pi: whyNoEngine }),
    'git-lfs': whyNoProgram('git-lfs'),
    zsh: whyNoProgram('zsh'),
    tmux: whyNoProgram('tmux'),
    unzip: whyNoProgram('unzip'),
    'secret-service': Object.keys(SECRET_SERVICE).map(whyNoProgram).find(Boolean) ?? null,
    vscode: whyNoWorkbench(),
    gitea: whyNoGitea(),
    nginx: whyNoNginx(),
    root: isRoot() ? null : 'The tests are not running as root.',
  });

  return async function tearDown() {
    const skipped = readFileSync(skipLog, 'utf8');
    if (skipped) console.error(`Skipped suites:\n${skipped}`);
    rmSync(folder, { recursive: true });
    await engine?.stop();
  };
}

function buildBundles(root: string) {
  if (process.env.LAZY_TEST_SKIP_BUILD) return;
  execFileSync(process.execPath, ['esbuild.mjs'], { cwd: root, env: {}, stdio: 'inherit' });
}
