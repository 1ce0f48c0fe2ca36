import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { CREDENTIAL_VARIABLES } from '../../../shared/credential-variables';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { removeKeptPlayground } from '../../client/playground';
import { StoredCredentials } from '../../home/stored-credentials';
import { fromFile } from '../long-text';
import { indent, paint } from '../output/style';
import { type Crew, Ground } from '../playground/ground';
import { SAMPLE_FEEDBACK } from '../playground/tasks';
import { Tour } from '../playground/tour';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface PlaygroundOptions {
  live?: boolean;
  config?: string;
  keep?: boolean;
  remove?: boolean;
}

const INTRODUCTIONS = {
  scripted: `The agent here is a small script, not a model, so this needs no credential and
no container engine. The daemon, the branches and the merges are real.`,
  live: 'Your real agent does the work here, in a container, and spends your credential.',
};

export const playgroundCommand: Register = (program, action) => {
  program
    .command('playground')
    .description('try lazy on a sample repository that is thrown away afterwards')
    .option('--live', 'use your real agent in a container, not the scripted one')
    .option('--config <file>', 'with --live: a lazy.toml that names your agent, image or engine')
    .addOption(
      new Option('--keep', "leave it in lazy's home, for review in an editor or later").conflicts([
        'live',
        'config',
      ]),
    )
    .addOption(
      new Option('--remove', 'throw away the one that --keep left').conflicts([
        'keep',
        'live',
        'config',
      ]),
    )
    .addHelpText(
      'after',
      '\nIn a terminal it leaves the tasks for you to review. Without one it reviews and accepts them.',
    )
    .action(
      action((session, options: PlaygroundOptions) => {
        if (options.remove) return remove(session);
        return options.keep ? keep(session) : playground(session, options);
      }),
    );
};

async function playground(session: Session, options: PlaygroundOptions): Promise<void> {
  const crew = await crewFor(session, options);
  if (options.live && options.config === undefined) requireCredential(session);
  const ground = Ground.temporary(session.bundles, crew);
  const tour = new Tour(ground, session.json ? process.stderr : process.stdout);
  const staysForReview = session.isInteractive && process.stdout.isTTY && !session.json;
  let leaving: Promise<void> | undefined;
  const interrupted = (): void => {
    leaving = ground.remove().finally(() => process.exit(130));
  };
  process.once('SIGINT', interrupted).once('SIGTERM', interrupted);

  let isKept = false;
  try {
    tour.say(
      `${paint('bold', 'lazy playground')}, in ${ground.repository}\n${INTRODUCTIONS[crew.kind]}`,
    );
    await ground.build();
    await tour.startTasks();
    if (staysForReview) {
      isKept = true;
      tour.say(await dashboardInvitation(ground));
      tour.say(invitation(ground));
      return;
    }
    await tour.reviewAndAccept();
    const log = await ground.capture(['git', 'log', '--format=%s']);
    const result = { agent: crew.kind, tasks: await tour.tasks(), log: log.trim().split('\n') };
    await session.print(
      result,
      () => '\nThat is the whole loop. For your own repository: lazy init',
    );
  } finally {
    // After Ctrl-C this never returns, so the step that it broke is not reported as a failure.
    await leaving;
    if (!isKept) await ground.remove();
  }
}

/** One that is there already is left as it is, with whatever the person has done in it. */
async function keep(session: Session): Promise<void> {
  const ground = Ground.kept(session.bundles, session.home);
  const { layout, repository } = ground;
  const created = !existsSync(layout.readyMark) || !existsSync(repository);
  if (created) {
    await ground.remove();
    try {
      await ground.build();
      await new Tour(ground, session.json ? process.stderr : process.stdout).startTasks();
      writeFileSync(layout.readyMark, '');
    } catch (error) {
      await ground.remove();
      throw error;
    }
  } else {
    layout.useThisNode();
  }
  await session.print({ repository, created }, async () =>
    [
      `\nThe playground is in ${repository}. Open that folder in VS Code, or run lazy in it.\n`,
      `${await dashboardInvitation(ground)}\n`,
      `To throw it away: ${paint('cyan', 'lazy playground --remove')}`,
    ].join('\n'),
  );
}

async function remove(session: Session): Promise<void> {
  const removed = await removeKeptPlayground(session.home);
  await session.print({ removed }, () =>
    removed ? 'The playground is gone.' : 'There is no playground to remove.',
  );
}

async function crewFor(session: Session, { live, config }: PlaygroundOptions): Promise<Crew> {
  if (!live) {
    if (config === undefined) return { kind: 'scripted' };
    throw new UsageError('--config goes with --live.', {
      next: 'Add --live, or leave --config out.',
    });
  }
  const text =
    config === undefined
      ? '# Every setting is at its default.\n'
      : (await fromFile(session, config, resolve(session.folder, config))).text;
  return { kind: 'live', config: text, userHome: session.home };
}

function requireCredential({ home }: Session): void {
  const isInShell = CREDENTIAL_VARIABLES.anthropic?.some(({ variable }) =>
    process.env[variable]?.trim(),
  );
  const stored = new StoredCredentials(home, { env: process.env });
  if (isInShell || stored.list().some(({ name }) => name === 'anthropic')) return;
  throw new Refusal(
    'missing_credential',
    'The live playground needs a credential for Claude Code.',
    {
      next: 'Store one, then run it again.',
      command: 'lazy auth set anthropic',
    },
  );
}

async function dashboardInvitation(ground: Ground): Promise<string> {
  // Without a port the command has said why, and the rest of the playground still works.
  const link = await ground.capture(['lazy', 'dashboard', '--print']).catch(() => null);
  if (link === null) return 'The dashboard is not available.';
  return [
    paint('bold', 'To review in your browser, open this link:'),
    indent(paint('cyan', link.trim())),
    'It signs you in once. "lazy dashboard" makes another.',
  ].join('\n');
}

function invitation({ launcher, folder, repository }: Ground): string {
  const { code, message } = SAMPLE_FEEDBACK;
  const commands = (...lines: string[]): string => indent(paint('cyan', lines.join('\n')));
  return [
    paint('bold', 'Your turn. To review here, point "lazy" at this playground:'),
    commands(
      `alias lazy=${shellQuote(shellQuote(launcher))}`,
      `lazy diff ${code}`,
      `lazy ask ${code} -m 'Why is the tip rounded?'`,
      `lazy unblock ${code} -m ${shellQuote(message)}`,
      `lazy wait ${code}`,
      // Without a reason it asks for one, and would read the next pasted line as the answer.
      `lazy accept ${code} --reason 'It refuses a negative tip.'`,
      `git -C ${shellQuote(repository)} log --stat`,
    ),
    `Or go through them all, hunk by hunk, with: ${paint('cyan', 'lazy loop')}`,
    paint('bold', '\nTo throw it all away:'),
    commands(`lazy daemon stop; unalias lazy; rm -rf ${shellQuote(folder)}`),
  ].join('\n');
}
