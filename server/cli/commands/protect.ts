import { Argument, type Command } from 'commander';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { PassphraseFile } from '../../home/passphrase-file';
import { pipedText } from '../long-text';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import { withPassphrase } from '../passphrase';
import { askSecret } from '../questions';
import type { Action, Register, Session } from '../session';
import { UsageError } from '../usage-error';

const NO_PASSPHRASE =
  'No passphrase is set, so nothing can land there yet. Set one with: lazy system passphrase set';

const SET_HELP = `
Without a terminal it reads stdin: the new passphrase, after a line with the present one if there is one.`;

export const protectCommands: Register = (program, action) => {
  program
    .command('protect')
    .description('ask for the passphrase before anything is accepted into a branch or task')
    .argument('[name]', 'a task, a branch or a pattern such as "release/*"; without it, list them')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .action(action(protect));
};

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

async function protect(
  session: Session,
  name: string | undefined,
  state: 'on' | 'off' | undefined,
): Promise<void> {
  if (name === undefined) return list(session);
  if (state === undefined) {
    throw new UsageError('Say whether to turn the protection on or off.', {
      next: 'Add "on" or "off" after the name.',
    });
  }
  const result = await withPassphrase(session, (passphrase) =>
    session.call('lazy/protection/set', { name, state, passphrase }),
  );
  const verb = {
    on: result.changed ? 'is now' : 'was already',
    off: result.changed ? 'is no longer' : 'was not',
  }[state];
  await session.print(result, () =>
    paragraphs(
      `The ${result.kind} ${oneLine(result.name)} ${verb} protected.${result.changed ? ' lazy.toml has the change.' : ''}`,
      state === 'on' && !result.hasPassphrase ? NO_PASSPHRASE : '',
    ),
  );
}

async function list(session: Session): Promise<void> {
  const result = await session.call('lazy/protection/list', {});
  const rows = [
    ...result.branches.map((name) => ['branch', name]),
    ...result.tasks.map((name) => ['task', name]),
  ];
  await session.print(result, async () =>
    rows.length === 0
      ? 'Nothing is protected. To protect a branch: lazy protect main on'
      : paragraphs(
          await renderTable(['KIND', 'NAME'], rows),
          result.hasPassphrase ? '' : NO_PASSPHRASE,
        ),
  );
}

const KEPT_THERE = 'its passphrase is kept on that server';

// The passphrase belongs to the user and to no project, so these need no daemon.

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
