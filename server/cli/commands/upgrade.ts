import { oneLine } from '../../../shared/plain-text';
import type { RunningWork } from '../../../shared/protocol/daemon';
import { Refusal } from '../../../shared/refusal';
import {
  describeInterruptions,
  NEW_IMAGE_APPLIES,
  NO_IMAGE_TO_BUILD,
} from '../../../shared/upgrade';
import { connectIfRunning, connectToDaemon } from '../../client/connect';
import { upgradeDaemon } from '../../client/restart-daemon';
import { isNewer } from '../../client/versions';
import { readBuild } from '../../home/build-info';
import { confirm } from '../questions';
import type { Register, Session } from '../session';

interface Options {
  images?: true;
  dryRun?: true;
}

interface Found {
  /** Null when no daemon is running, or one hangs. */
  from: string | null;
  to: string;
  work: RunningWork | null;
  warnings: string[];
}

export const upgradeCommand: Register = (program, action) => {
  program
    .command('upgrade')
    .description('move the daemon and the image to this version of lazy, and resume running work')
    .option('--images', 'only rebuild the image, with the newest agent CLIs; nothing is stopped')
    .option('--dry-run', 'say what would happen, and change nothing')
    .action(
      action((session, options: Options) =>
        options.images ? refreshImages(session, options) : upgrade(session, options),
      ),
    );
};

async function upgrade(session: Session, { dryRun }: Options): Promise<void> {
  session.requireLocal('only that server can upgrade it');
  const { from, to, work, warnings } = await look(session);
  const about = { from, to, work, dryRun: dryRun ?? false };
  if (dryRun) {
    return session.print({ ...about, image: null, resumed: [] }, () =>
      [
        from === null
          ? `This would start the daemon as lazy ${to}.`
          : `This would replace the daemon, lazy ${from}, with lazy ${to}.`,
        ...(work === null || work.image === 'built'
          ? ["It would bring lazy's image up to date, if the project uses one."]
          : []),
        ...(warnings.length === 0 ? ['Nothing is running.'] : warnings),
      ].join('\n'),
    );
  }
  if (warnings.length > 0) await requireConsent(session, warnings);

  await session.connect('existing', upgradeDaemon);
  const { version, resumedAtStart: resumed } = await session.call('lazy/daemon/status', {});
  session.notice(`The daemon has restarted as lazy ${version}.`);
  // Only the new daemon has the new Dockerfile. Turns that resume wait for this same build.
  const isBuilt = (await session.call('lazy/daemon/work', {})).image === 'built';
  const image = isBuilt ? (await session.call('lazy/system/build', {})).image : null;
  await session.print({ ...about, to: version, image, resumed }, () =>
    [
      `The project is on lazy ${version}.`,
      ...(image === null ? [] : [`${image} is ready.`]),
      ...(resumed.length === 0 ? [] : [`Resumed: ${resumed.join(', ')}.`]),
    ].join('\n'),
  );
}

async function refreshImages(session: Session, { dryRun }: Options): Promise<void> {
  const finish = (image: string | null, text: string): Promise<void> =>
    session.print({ dryRun: dryRun ?? false, image }, () => text);
  if (!dryRun) {
    // Not even --yes lets this interrupt an outdated daemon.
    await session.connect('existing', (project, options) =>
      connectToDaemon(project, { ...options, mayInterrupt: () => Promise.resolve(false) }),
    );
  }
  const work =
    dryRun && session.login === null
      ? (await look(session)).work
      : await session.call('lazy/daemon/work', {});
  if (work !== null && work.image !== 'built') return finish(null, NO_IMAGE_TO_BUILD[work.image]);
  if (dryRun) {
    return finish(
      null,
      "This would build lazy's image afresh, with the newest Claude Code, Codex and Cursor. Nothing would be stopped.",
    );
  }
  const { image } = await session.call('lazy/system/build', { agents: 'newest' });
  return finish(image, `${image} is ready. ${NEW_IMAGE_APPLIES}`);
}

/** Neither starts nor replaces a daemon. */
async function look(session: Session): Promise<Found> {
  const own = readBuild(session.bundles);
  const found = await connectIfRunning(session.project().layout, 5000).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'daemon_unresponsive') return 'hung' as const;
    throw error;
  });
  if (found === null || found === 'hung') {
    const warnings = found === null ? [] : describeInterruptions(null);
    return { from: null, to: own.version, work: null, warnings };
  }
  const { client, daemon } = found;
  // An older daemon does not know the method.
  const work = await client.call('lazy/daemon/work', {}).catch(() => null);
  client.close();
  const to = isNewer(daemon, own) ? daemon.version : own.version;
  return { from: daemon.version, to, work, warnings: describeInterruptions(work) };
}

async function requireConsent(session: Session, warnings: string[]): Promise<void> {
  process.stderr.write(`${warnings.map((line) => oneLine(line)).join('\n')}\n`);
  if (session.yes) return;
  if (!session.isInteractive || session.json) {
    throw new Refusal('confirmation_needed', 'Upgrading now interrupts running work.', {
      next: 'Wait for it to end, or go ahead with --yes.',
      command: 'lazy upgrade --yes',
    });
  }
  if (await confirm('Upgrade now?')) return;
  throw new Refusal('cancelled', 'Nothing was upgraded.', {
    next: 'Run it again when the work has ended.',
    command: 'lazy upgrade',
  });
}
