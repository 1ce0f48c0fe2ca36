import { Argument } from 'commander';
import { plainText } from '../../../shared/plain-text';
import type { Check } from '../../../shared/protocol/setup';
import { Refusal } from '../../../shared/refusal';
import { renderRemedy } from '../output/failure';
import { indent, paint } from '../output/style';
import type { Register, Session } from '../session';
import { addPassphraseCommands } from './protect';

const MARKS = {
  ok: ['green', '✓'],
  warning: ['yellow', '!'],
  failed: ['red', '✗'],
} as const;

export const doctorCommands: Register = (program, action) => {
  program
    .command('doctor')
    .description('check git, the configuration, the credential, the engine and the image')
    .action(action((session) => reportChecks(session, () => examine(session, 'full'))));

  const system = program.command('system').description("look after lazy's own parts");
  addPassphraseCommands(system, action);
  system
    .command('build')
    .description('build the image that agents run in')
    .addArgument(new Argument('[image]').choices(['project', 'lazy-runner']).default('project'))
    .option('--no-cache', 'run every step again, fetching the newest agent CLIs')
    .action(
      action(async (session, target: 'project' | 'lazy-runner', options: { cache: boolean }) => {
        const cache = options.cache ? 'use' : 'ignore';
        const result = await session.call('lazy/system/build', { target, cache });
        await session.print(result, () => `${result.image} is ready.`);
      }),
    );
};

export async function examine(session: Session, depth: 'quick' | 'full'): Promise<Check[]> {
  const { pid, version } = await session.call('lazy/daemon/status', {});
  const { checks } = await session.call('lazy/system/doctor', { depth });
  const detail = `lazy ${version}, process ${pid}`;
  return [...checks, { name: 'daemon', state: 'ok', detail, remedy: null }];
}

/** Prints the checks, and exits 1 if one failed. A daemon out of reach is one such check. */
export async function reportChecks(session: Session, look: () => Promise<Check[]>): Promise<void> {
  session.project();
  const checks = await look().catch((error: unknown): Check[] => {
    if (!(error instanceof Refusal)) throw error;
    return [{ name: 'daemon', state: 'failed', detail: error.message, remedy: error.remedy }];
  });
  const ok = checks.every(({ state }) => state !== 'failed');
  await session.print({ ok, checks }, () => checks.map(renderCheck).join('\n'));
  if (!ok) process.exitCode = 1;
}

function renderCheck({ name, state, detail, remedy }: Check): string {
  const [colour, mark] = MARKS[state];
  const body = [plainText(detail), ...(remedy === null ? [] : [renderRemedy(remedy, paint)])];
  return `${paint(colour, mark)} ${name.padEnd(11)}${indent(body.join('\n'), ' '.repeat(13)).trimStart()}`;
}
