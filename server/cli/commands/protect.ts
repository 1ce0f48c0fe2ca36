import { Argument } from 'commander';
import { oneLine } from '../../../shared/plain-text';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import { withPassphrase } from '../passphrase';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const NO_PASSPHRASE =
  'No passphrase is set, so nothing can land there yet. Set one with: lazy system passphrase set';

export const protectCommands: Register = (program, action) => {
  program
    .command('protect')
    .description('ask for the passphrase before anything is accepted into a branch or task')
    .argument('[name]', 'a task, a branch or a pattern such as "release/*"; without it, list them')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .action(action(protect));
};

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

// The passphrase belongs to the user and to no project, so these need no daemon.
