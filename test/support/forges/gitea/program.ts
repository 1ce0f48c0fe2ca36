import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached, cacheFolder } from '../../test-engine/cache';
import { announce, findProgram, isRootOnDebian, runInstaller } from '../../test-engine/programs';

const GITEA_VERSION = '1.25.5';
const CACHED_GITEA = `gitea-${GITEA_VERSION}`;

/** Why no Gitea can run here, or null. It installs nothing: a run may have no use for one. */
export function whyNoGitea() {
  return canCacheGitea() || findGitea()
    ? null
    : 'Gitea is not installed. Put it on PATH, or name it in LAZY_TEST_GITEA.';
}

/** The path of the program. Installs it if it is missing. */
export async function provideGitea() {
  const reason = whyNoGitea();
  if (reason !== null) throw new Error(reason);
  if (!canCacheGitea()) return findGitea()!;
  const prefix = await cached(CACHED_GITEA, async (folder) => {
    announce(`Installing Gitea ${GITEA_VERSION}`);
    // All that it needs is git, and the machine's will do.
    const what = ['--no-deps', '--channel', 'conda-forge', `gitea=${GITEA_VERSION}`];
    await runInstaller('micromamba', ['create', '--yes', '--prefix', folder, ...what]);
  });
  return join(prefix, 'bin/gitea');
}

function findGitea() {
  return process.env.LAZY_TEST_GITEA || findProgram('gitea');
}

function canCacheGitea() {
  if (process.env.LAZY_TEST_GITEA || !isRootOnDebian()) return false;
  return existsSync(join(cacheFolder(), CACHED_GITEA)) || findProgram('micromamba') !== undefined;
}
