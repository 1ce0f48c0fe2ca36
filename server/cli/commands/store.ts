import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { formatSize } from '../../../shared/artifact-size';
import { RESTORE_A_BACKUP } from '../../../shared/disk-problem';
import { counted, oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { clockTime } from '../../../shared/time-text';
import { stopDaemon } from '../../client/stop-daemon';
import { readProjectRecord } from '../../home/project-record';
import { installedSqliteDriver } from '../../home/sqlite-driver';
import type { Backup } from '../../home/store-backups';
import {
  type RestoredMember,
  runUpkeep,
  type StoreReport,
  type UpkeepSite,
} from '../../home/store-upkeep';
import { renderRemedy } from '../output/failure';
import { indent, paint } from '../output/style';
import { confirm } from '../questions';
import type { Action, Session } from '../session';

const START_THE_DAEMON = {
  next: 'A project gets its store when its daemon first starts.',
  command: 'lazy daemon start',
};

/** None of these needs the daemon, which a damaged store keeps from starting. */
export function addStoreCommands(system: Command, action: Action): void {
  system
    .command('store-check')
    .description("check the project's store for damage, and list its backups")
    .argument('[file]', 'a backup to check instead')
    .action(action(check));
  system
    .command('store-backup')
    .description("write a checked copy of the project's store, without stopping anything")
    .argument('[path]', "a new file or a folder; by default among the project's backups")
    .action(action(backUp));
  system
    .command('store-restore')
    .description('put a backup in place of the store, which is kept')
    .argument('[file]', 'by default the newest sound backup')
    .action(action(restore));
}

async function check(session: Session, file: string | undefined): Promise<void> {
  const found = await runUpkeep(siteOf(session), 'check', { file: pathOf(session, file) });
  await session.print(found, () => {
    const verdict = found.ok
      ? [`${found.path} is sound: ${contentOf(found)}.`]
      : [`${found.path} cannot be used:`, ...found.faults.map((fault) => indent(oneLine(fault)))];
    if (file !== undefined) return verdict.join('\n');
    const isNew = found.backups.length === 0 && !existsSync(found.path);
    if (!found.ok) verdict.push(renderRemedy(isNew ? START_THE_DAEMON : RESTORE_A_BACKUP, paint));
    return [...verdict, '', ...backupLines(found.backups)].join('\n');
  });
  if (!found.ok) process.exitCode = 1;
}

async function backUp(session: Session, path: string | undefined): Promise<void> {
  const made = await runUpkeep(siteOf(session), 'backUp', { to: pathOf(session, path) });
  await session.print(made, () => `Backed up to ${made.path} (${contentOf(made)}).`);
}

async function restore(session: Session, file: string | undefined): Promise<void> {
  const site = siteOf(session);
  const backup = await runUpkeep(site, 'choose', { file: pathOf(session, file) });
  for (const path of backup.skipped) session.notice(`Passing over ${path}, which cannot be used.`);
  if (![null, readProjectRecord(site.layout)?.commonDir].includes(backup.repository)) {
    session.notice(`It was made for the repository at ${backup.repository ?? ''}.`);
  }

  const what = `the backup of ${clockTime(backup.at)} (${contentOf(backup)})`;
  if (!session.yes) {
    const facts = `Restoring ${what} stops the daemon, ends every sign-in and sets aside what was recorded since.`;
    if (!session.isInteractive || session.json) {
      throw new Refusal('confirmation_needed', facts, {
        next: 'Give your consent with --yes.',
        command: `lazy system store-restore ${shellQuote(backup.path)} --yes`,
      });
    }
    if (!(await confirm(`${facts} Go ahead?`))) {
      return session.print(null, () => 'Nothing was restored.');
    }
  }

  await stopDaemon(site.layout);
  const { store, replaced, members } = await runUpkeep(site, 'restore', { file: backup.path });
  const result = { store, restored: backup.path, tasks: backup.tasks, replaced, members };
  await session.print(result, () =>
    [
      `Restored ${what}. The next command starts the daemon.`,
      ...accessLines(members),
      ...(replaced === null
        ? []
        : [
            'The store that it replaced is kept. To go back:',
            indent(paint('cyan', `lazy system store-restore ${shellQuote(replaced)}`)),
          ]),
    ].join('\n'),
  );
}

function accessLines(members: RestoredMember[]): string[] {
  if (members.length === 0) return ['Browsers have to sign in again, with "lazy dashboard".'];
  return [
    "The team's members, roles and saved settings are the backup's. Repeat any later change:",
    ...members.map(({ email, role }) => indent(`${role.padEnd(6)}  ${oneLine(email)}`)),
    'Every sign-in and invitation has ended. Without single sign-on, each member needs a new link from "lazy team invite EMAIL".',
  ];
}

function siteOf(session: Session): UpkeepSite {
  const { bundles } = session;
  return { ...session.project(), bundles, driver: installedSqliteDriver(bundles) };
}

function pathOf({ folder }: Session, path: string | undefined): string | null {
  return path === undefined ? null : resolve(folder, path);
}

function contentOf({ tasks, format }: StoreReport): string {
  return `${counted(tasks ?? 0, 'task')}, format ${format ?? 'unknown'}`;
}

function backupLines(backups: Backup[]): string[] {
  if (backups.length === 0) return ['It has no backups yet.'];
  // Not a table, which would cut the paths short.
  const line = ({ at, kind, bytes, path }: Backup): string =>
    `${clockTime(at).padStart(19)}  ${kind.padEnd(9)}  ${formatSize(bytes).padStart(10)}  ${path}`;
  return ['Backups, newest first:', ...backups.map(line)];
}
