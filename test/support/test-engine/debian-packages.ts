import { messageOf } from '../../../shared/refusal';
import { whileLocked } from './cache';
import { announce, findProgram, runInstaller } from './programs';

/** Installs the package of each program that is missing. Needs root on Debian. */
export async function installMissing(packageByProgram: Record<string, string>) {
  const missing = () =>
    Object.entries(packageByProgram)
      .filter(([program]) => findProgram(program) === undefined)
      .map(([, name]) => name);
  if (missing().length === 0) return;

  await whileLocked('apt', async () => {
    // Another run may have installed them while this one waited.
    const packages = missing();
    if (packages.length === 0) return;
    announce(`Installing ${packages.join(', ')}`);
    const aptGet = (...args: string[]) =>
      runInstaller('apt-get', ['-o', 'DPkg::Lock::Timeout=300', ...args]);
    // One unreachable third-party source fails the update, yet Debian's own lists are fetched.
    await aptGet('update').catch((error) => announce(messageOf(error)));
    await aptGet('install', '--yes', '--no-install-recommends', ...packages);
  });
}
