import { Option } from 'commander';
import { CREDENTIAL_VARIABLES, describeSource } from '../../../shared/credential-variables';
import {
  LEFTOVER_KINDS,
  LEFTOVER_MEANINGS,
  type LeftoverKind,
} from '../../../shared/leftover-kinds';
import { plainText } from '../../../shared/plain-text';
import type { Check } from '../../../shared/protocol/setup';
import { Refusal } from '../../../shared/refusal';
import { StoredCredentials } from '../../home/stored-credentials';
import { renderRemedy } from '../output/failure';
import { indent, paint } from '../output/style';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { cleanUp } from './clean-up';
import { cleanUpDaemons, strayDaemonChecks } from './stray-daemons';

const MARKS = {
  ok: ['green', '✓'],
  warning: ['yellow', '!'],
  failed: ['red', '✗'],
} as const;

const CLEAN_OPTIONS = {
  worktrees: 'cleanWorktrees',
  images: 'cleanImages',
  containers: 'cleanContainers',
} as const;

type DoctorOptions = Partial<
  Record<(typeof CLEAN_OPTIONS)[LeftoverKind] | 'cleanDaemons' | 'dryRun', true>
>;

export const doctorCommand: Register = (program, action) => {
  const doctor = program
    .command('doctor')
    .description(
      'check git, the configuration, the credential, the forge, the engine and the image',
    )
    .action(action(checkOrCleanUp));
  for (const kind of LEFTOVER_KINDS) {
    const others = Object.values(CLEAN_OPTIONS).filter((name) => name !== CLEAN_OPTIONS[kind]);
    const help = `list ${LEFTOVER_MEANINGS[kind]}, and ask before removing them`;
    doctor.addOption(new Option(`--clean-${kind}`, help).conflicts(others));
  }
  const daemonsHelp = 'list daemons whose repository is gone, and ask before stopping them';
  doctor.addOption(
    new Option('--clean-daemons', daemonsHelp).conflicts(Object.values(CLEAN_OPTIONS)),
  );
  doctor.option('--dry-run', 'only list what a clean-up would remove');
};

async function checkOrCleanUp(session: Session, options: DoctorOptions): Promise<void> {
  const kind = LEFTOVER_KINDS.find((each) => options[CLEAN_OPTIONS[each]]);
  if (kind !== undefined) return cleanUp(session, kind, options);
  if (options.cleanDaemons) return cleanUpDaemons(session, options);
  if (options.dryRun) {
    throw new UsageError('--dry-run is for a clean-up, and none was named.', {
      next: 'Add --clean-worktrees, --clean-images, --clean-containers or --clean-daemons.',
    });
  }
  return reportChecks(session, async () => [
    ...(await examine(session, 'full')),
    ...(await strayDaemonChecks(session.home)),
  ]);
}

export async function examine(session: Session, depth: 'quick' | 'full'): Promise<Check[]> {
  const { pid, version } = await session.call('lazy/daemon/status', {});
  const { checks } = await session.call('lazy/system/doctor', { depth }).catch((error: unknown) => {
    // The server's health is an admin's business, and reaching it is everyone's.
    if (error instanceof Refusal && error.code === 'role_required') return { checks: [] };
    throw error;
  });
  const detail = `lazy ${version}, ${session.login?.origin ?? `process ${pid}`}`;
  return [...checks, { name: 'daemon', state: 'ok', detail, remedy: null }];
}

/** Prints the checks, and exits 1 if one failed. A daemon out of reach is one such check. */
export async function reportChecks(session: Session, look: () => Promise<Check[]>): Promise<void> {
  if (session.login === null) session.project();
  const checks = await look().catch((error: unknown): Check[] => {
    if (!(error instanceof Refusal)) throw error;
    const { message: detail, remedy } = error;
    const own = session.login === null ? [shellCredentials(session)] : [];
    return [...own, { name: 'daemon', state: 'failed', detail, remedy }];
  });
  const ok = checks.every(({ state }) => state !== 'failed');
  await session.print({ ok, checks }, () => checks.map(renderCheck).join('\n'));
  if (!ok) process.exitCode = 1;
}

/** What this shell sees, which need not be what a daemon would. */
function shellCredentials({ home }: Session): Check {
  const report = (state: Check['state'], found: string, remedy: Check['remedy']): Check => {
    const detail = `shell env: ${found} (the daemon could not be asked)`;
    return { name: 'credential', state, detail, remedy };
  };
  try {
    const stored = new StoredCredentials(home, { env: process.env }).list();
    const found = stored.map((each) => `${each.name} ${describeSource(each)}`);
    for (const [name, variables] of Object.entries(CREDENTIAL_VARIABLES)) {
      const set = variables.find(({ variable }) => process.env[variable]?.trim());
      if (set && !stored.some((each) => each.name === name))
        found.push(`${name} from ${set.variable}`);
    }
    if (found.length > 0) return report('ok', found.join(', '), null);
    return report('warning', 'none', { next: 'Store one.', command: 'lazy auth set anthropic' });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return report('failed', error.message, error.remedy);
  }
}

function renderCheck({ name, state, detail, remedy }: Check): string {
  const [colour, mark] = MARKS[state];
  const body = [plainText(detail), ...(remedy === null ? [] : [renderRemedy(remedy, paint)])];
  return `${paint(colour, mark)} ${name.padEnd(11)}${indent(body.join('\n'), ' '.repeat(13)).trimStart()}`;
}
