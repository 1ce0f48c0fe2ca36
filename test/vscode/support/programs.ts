import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached, cacheFolder } from '../../support/test-engine/cache';
import { installMissing } from '../../support/test-engine/debian-packages';
import {
  announce,
  findProgram,
  isRootOnDebian,
  runInstaller,
} from '../../support/test-engine/programs';
import { CHECKOUT } from './checkout';

const CODE_SERVER_VERSION = '4.114.0';
const CACHED_CODE_SERVER = `code-server-${CODE_SERVER_VERSION}`;
const ENTRY = join(CHECKOUT, 'test/vscode/support/code-server-entry.cjs');
/** The first is Chromium without its windows and services, which takes a fifth less time. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const BROWSERS = [HEADLESS_SHELL, 'chromium', 'chromium-browser', 'google-chrome'];

/** Why no workbench can run here, or null. It installs nothing: a run may have no use for one. */
export function whyNoWorkbench() {
  if (!findChromium() && !isRootOnDebian()) {
    return 'Chromium is not installed. Put it on PATH, or name it in LAZY_TEST_CHROMIUM.';
  }
  if (!canCacheCodeServer() && !findCodeServer()) {
    return 'code-server is not installed. Put it on PATH, or name it in LAZY_TEST_CODE_SERVER.';
  }
  return null;
}

/**
 * The browser, the command line that starts code-server and, where it is known, the folder of its
 * built-in extensions. Installs what is missing.
 */
export async function provideWorkbenchPrograms() {
  const reason = whyNoWorkbench();
  if (reason !== null) throw new Error(reason);
  const [chromium, codeServer] = await Promise.all([provideChromium(), provideCodeServer()]);
  return { chromium, ...codeServer };
}

function findChromium() {
  return process.env.LAZY_TEST_CHROMIUM || BROWSERS.map(findProgram).find(Boolean);
}

function findCodeServer() {
  return process.env.LAZY_TEST_CODE_SERVER || findProgram('code-server');
}

function canCacheCodeServer() {
  if (process.env.LAZY_TEST_CODE_SERVER || !isRootOnDebian()) return false;
  return (
    existsSync(join(cacheFolder(), CACHED_CODE_SERVER)) || findProgram('micromamba') !== undefined
  );
}

export async function provideChromium() {
  if (!findChromium()) await installMissing({ [HEADLESS_SHELL]: HEADLESS_SHELL });
  return findChromium()!;
}

async function provideCodeServer() {
  if (!canCacheCodeServer()) return { codeServer: [findCodeServer()!], builtIns: null };
  const prefix = await cached(CACHED_CODE_SERVER, async (folder) => {
    announce(`Installing code-server ${CODE_SERVER_VERSION}`);
    const what = ['--channel', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
    await runInstaller('micromamba', ['create', '--yes', '--prefix', folder, ...what]);
  });
  return {
    // The package's own wrapper would take any Node on PATH.
    codeServer: [join(prefix, 'bin/node'), ENTRY, join(prefix, 'share/code-server/out/node')],
    builtIns: join(prefix, 'share/code-server/lib/vscode/extensions'),
  };
}
