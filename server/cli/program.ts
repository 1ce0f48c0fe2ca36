import { Command } from 'commander';
import { readBuild } from '../home/build-info';
import { acceptCommands } from './commands/accept';
import { compareCommand } from './commands/attempts';
import { authCommands } from './commands/auth';
import { commitCommand } from './commands/commit';
import { completionCommands } from './commands/completion';
import { configCommands } from './commands/config';
import { createCommands } from './commands/create';
import { daemonCommands } from './commands/daemon';
import { dashboardCommand } from './commands/dashboard';
import { diffCommand } from './commands/diff';
import { doctorCommand } from './commands/doctor';
import { envCommands } from './commands/env';
import { initCommand } from './commands/init';
import { listCommands } from './commands/list';
import { loginCommands } from './commands/login';
import { lspCommand } from './commands/lsp';
import { mcpCommand } from './commands/mcp';
import { playgroundCommand } from './commands/playground';
import { rpcCommand } from './commands/rpc';
import { searchCommand } from './commands/search';
import { showCommand } from './commands/show';
import { statsCommands } from './commands/stats';
import { statusCommand } from './commands/status';
import { systemCommands } from './commands/system';
import { teamCommands } from './commands/team';
import { turnCommands } from './commands/turns';
import { unblockCommand } from './commands/unblock';
import { threadsCommands } from './commands/threads';
import { raisedCommands } from './commands/raised';
import { regionsCommands } from './commands/regions';
import { artifactCommands } from './commands/artifact';
import { protectedCommands } from './commands/protected';
import { reviewCommands } from './commands/review';
import { browseCommands } from './commands/browse';
import { loopCommands } from './commands/loop';
import { journalCommand } from './commands/journal';
import { memoryCommands } from './commands/memory';
import { submitCommand } from './commands/submit';
import { syncCommands } from './commands/sync';
import { abandonCommands } from './commands/abandon';
import { deferCommands } from './commands/defer';
import { treeCommands } from './commands/trees';
import { deriveCommands } from './commands/derive';
import { tagCommands } from './commands/tags';
import { messageCommands } from './commands/messages';
import { protectCommands } from './commands/protect';
import { forecastCommands } from './commands/forecast';
import { queueCommands } from './commands/queue';
import { followThroughCommands } from './commands/follow-through';
import { forwardCommand } from './commands/forward';
import { whyCommand } from './commands/why';
import { urlCommand } from './commands/url';
import { shellCommand } from './commands/shell';
import { builderCommand } from './commands/builder';
import { pairCommands } from './commands/pair';
import { conversationsCommand } from './commands/conversations';
import { importConversationCommand } from './commands/import-conversation';
import { digestCommand } from './commands/digest';
import { upgradeCommand } from './commands/upgrade';
import { actionsFor } from './session';
import { UsageError } from './usage-error';

const CLOSING_HELP = `
A first task:
  lazy init && lazy auth set anthropic
  lazy start --goal "Add a health check" --code health
  lazy wait health && lazy diff health
  lazy accept health

Every command takes --json and --help. A task is named by its code or the start of its id.
Exit codes: 0 success, 1 failure or refusal, 2 bad usage.`;

/** With `wanted`, the groups after that command's are left out, since declaring them takes time. */
export function buildProgram(bundles: string, format: 'json' | 'text', wanted?: string): Command {
  const { version } = readBuild(bundles);
  const program = new Command('lazy')
    .description('Write tasks, let agents work on them in containers, review when it suits you.')
    .version(
      format === 'json' ? JSON.stringify({ version }) : version,
      '-V, --version',
      'print the version',
    )
    .enablePositionalOptions()
    .configureOutput({ outputError: () => undefined })
    .addHelpText('after', CLOSING_HELP);
  const action = actionsFor(bundles);

  const groups = {
    'Work:': [createCommands, deriveCommands, tagCommands, turnCommands],
    'Look:': [
      listCommands,
      statusCommand,
      showCommand,
      diffCommand,
      compareCommand,
      regionsCommands,
      whyCommand,
      searchCommand,
      statsCommands,
      digestCommand,
      artifactCommands,
      messageCommands,
      dashboardCommand,
    ],
    'Review:': [
      threadsCommands,
      unblockCommand,
      reviewCommands,
      raisedCommands,
      protectedCommands,
      browseCommands,
      loopCommands,
      journalCommand,
      memoryCommands,
    ],
    'Land:': [
      acceptCommands,
      queueCommands,
      followThroughCommands,
      abandonCommands,
      treeCommands,
      deferCommands,
      syncCommands,
      submitCommand,
      forecastCommands,
      protectCommands,
    ],
    'Hands on:': [
      commitCommand,
      shellCommand,
      urlCommand,
      forwardCommand,
      pairCommands,
      builderCommand,
      conversationsCommand,
      importConversationCommand,
    ],
    'Set up:': [
      initCommand,
      playgroundCommand,
      loginCommands,
      authCommands,
      envCommands,
      configCommands,
      teamCommands,
      doctorCommand,
      systemCommands,
      upgradeCommand,
    ],
    'Operate and script:': [daemonCommands, completionCommands, rpcCommand, mcpCommand, lspCommand],
  };
  for (const [heading, members] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const register of members) register(program, action, bundles);
    if (program.commands.some((command) => command.name() === wanted)) break;
  }
  program.helpCommand('help [command]', 'show how a command is used');
  addSharedBehaviour(program, 'lazy');
  return program;
}

function addSharedBehaviour(command: Command, path: string): void {
  command
    .option('-C <dir>', 'run as if started in this folder')
    .option('--json', 'print the result as one JSON value')
    .option('-y, --yes', 'go ahead without asking')
    .helpOption('-h, --help', 'show this help')
    .exitOverride((error) => {
      if (error.code === 'commander.excessArguments') refuseUnknownVerb(command);
      throw Object.assign(error, { command: path });
    });
  for (const child of command.commands) addSharedBehaviour(child, `${path} ${child.name()}`);
}

/** A group hands a verb that it does not know to its default one, which would only count words. */
function refuseUnknownVerb(command: Command): void {
  const { parent } = command;
  const word = parent?.args[0];
  if (!parent || word === undefined || word.startsWith('-')) return;
  if ([command.name(), ...command.aliases()].includes(word)) return;
  // The word is not repeated, since after "lazy auth" it may be a key.
  const group = `lazy ${parent.name()}`;
  const verbs = parent.commands.map((verb) => verb.name()).join(', ');
  throw new UsageError(`${group} has no such command. It has: ${verbs}.`, {
    next: 'See how it is used.',
    command: `${group} --help`,
  });
}
