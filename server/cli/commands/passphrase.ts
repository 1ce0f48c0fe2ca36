import type { Command } from 'commander';
import { Refusal } from '../../../shared/refusal';
import { PassphraseFile } from '../../home/passphrase-file';
import { pipedText } from '../long-text';
import { withPassphrase } from '../passphrase';
import { askSecret } from '../questions';
import type { Action, Session } from '../session';
import { UsageError } from '../usage-error';

const SET_HELP = `
Without a terminal it reads stdin: the new passphrase, after a line with the present one if there is one.`;

const KEPT_THERE = 'its passphrase is kept on that server';

export function addPassphraseCommands(system: Command, action: Action): void {
  const passphrase = system
    .command('passphrase')
    .description('the passphrase of protected branches and tasks, in all your projects');
  passphrase
    .command('status', { isDefault: true })
    .description('say whether one is set')
    .action(action(showStatus));
  passphrase
    .command('set')
    .description('set or change it')
    .addHelpText('after', SET_HELP)
    .action(action(setPassphrase));
  passphrase.command('remove').description('remove it').action(action(removePassphrase));
}

async function showStatus(session: Session): Promise<void> {
  session.requireLocal(KEPT_THERE);
  const hasPassphrase = new PassphraseFile(session.home).isSet();
  await session.print({ hasPassphrase }, () =>
    hasPassphrase ? 'A passphrase is set.' : 'No passphrase is set.',
  );
}

async function setPassphrase(session: Session): Promise<void> {
  session.requireLocal(KEPT_THERE);
  const file = new PassphraseFile(session.home);
  const { current, next } = await (session.isInteractive ? askForBoth(file) : readBoth(file));
  await file.set(next, current);
  await session.print({ hasPassphrase: true }, () => 'The passphrase is set.');
}

async function removePassphrase(session: Session): Promise<void> {
  session.requireLocal(KEPT_THERE);
  await withPassphrase(session, (current) => new PassphraseFile(session.home).remove(current));
  await session.print({ hasPassphrase: false }, () => 'No passphrase is set now.');
}

interface Change {
  current: string | undefined;
  next: string;
}

async function askForBoth(file: PassphraseFile): Promise<Change> {
  const current = file.isSet() ? await askSecret('The present passphrase') : undefined;
  if (current !== undefined) await file.check(current, 'Changing the passphrase');
  const next = await askSecret('The new passphrase');
  if (next === (await askSecret('The new passphrase again'))) return { current, next };
  throw new Refusal('passphrases_differ', 'The two differ, so nothing was changed.', {
    next: 'Try again.',
    command: 'lazy system passphrase set',
  });
}

async function readBoth(file: PassphraseFile): Promise<Change> {
  const lines = (await pipedText())?.trim().split(/\r?\n/) ?? [];
  const [next, current] = lines.toReversed();
  if (next !== undefined && lines.length === (file.isSet() ? 2 : 1)) return { current, next };
  throw new UsageError('There is no terminal to ask in, and stdin does not hold what is needed.', {
    next: file.isSet()
      ? 'Pipe in two lines: the present passphrase, then the new one.'
      : 'Pipe in the passphrase as one line.',
  });
}
