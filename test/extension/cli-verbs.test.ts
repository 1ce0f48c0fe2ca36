import { expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { project } from '../support/project';

/** Each verb's command in the palette. `VIEW.focus` is VS Code's own command for one of the views. */
const IN_THE_PALETTE: Record<string, string> = {
  ...same('start edit clone redo rework link tag untag watch stop resume ask unblock review'),
  ...same('accept reject close reopen reparent revert sync protect init playground doctor upgrade'),
  create: 'newTask',
  fix: 'newTask',
  refactor: 'newTask',
  document: 'newTask',
  list: 'tasks.focus',
  active: 'tasks.focus',
  blocked: 'queue.focus',
  loop: 'queue.focus',
  status: 'showTask',
  show: 'showTask',
  diff: 'openChanges',
  compare: 'compareAttempts',
  regions: 'chooseScope',
  why: 'why',
  browse: 'reviewTask',
  dashboard: 'openDashboard',
  commit: 'commitEdits',
  ...same('pair chat search'),
  ...same('defer undefer submit login logout'),
  shell: 'openShell',
  builder: 'openBuilder',
  url: 'copyServiceUrl',
  comment: 'addNote',
  threads: 'showConversation',
  protected: 'approveFile',
  queue: 'showMergeQueue',
  check: 'showCheck',
  pending: 'showPending',
  forecast: 'showForecast',
  conversations: 'readConversation',
  'import-conversation': 'importConversations',
  report: 'showDigest',
  'stats limits': 'showUsageLimits',
  'stats tokens': 'showStats',
  'stats tools': 'showStats',
  'artifact list': 'openArtifact',
  'artifact get': 'openArtifact',
  'artifact add': 'addArtifact',
  'messages list': 'inbox.focus',
  'messages read': 'inbox.markAllRead',
  'raised list': 'raised.focus',
  'raised show': 'decideRaised',
  'raised respond': 'decideRaised',
  'raised promote': 'decideRaised',
  'raised dismiss': 'decideRaised',
  'raised acknowledge': 'decideRaised',
  'raised undo': 'raised.focus',
  'raised flag': 'decideRaised',
  journal: 'addJournalEntry',
  'memory list': 'showMemories',
  'memory show': 'showMemories',
  'memory index': 'showMemories',
  'memory restore': 'showMemories',
  'memory save': 'saveMemory',
  'memory remove': 'removeMemory',
  'memory compact': 'compactMemory',
  'auth list': 'listCredentials',
  'auth set': 'setCredential',
  'auth remove': 'removeCredential',
  'env list': 'removeVariable',
  'env set': 'setVariable',
  'env unset': 'removeVariable',
  'config list': 'openConfig',
  'config check': 'openConfig',
  'config get': 'openConfig',
  'config set': 'openConfig',
  'stats latency': 'showTraffic',
  'stats audit': 'showTraffic',
  'system build': 'buildImage',
  'system prompts': 'showPrompts',
  'system passphrase set': 'setPassphrase',
  'system passphrase remove': 'removePassphrase',
  'team invite': 'inviteMember',
  'team list': 'showMembers',
  'team role': 'showMembers',
  'team remove': 'showMembers',
  'team audit': 'showAuditLog',
  'team settings': 'showProjectSettings',
  'daemon start': 'reconnect',
  'daemon stop': 'stopDaemon',
  'daemon restart': 'restartDaemon',
  'daemon health': 'doctor',
  'daemon dashboard-url': 'openInBrowser',
  'daemon logs': 'showLog',
};

const EXCEPTIONS: Record<string, string> = {
  wait: 'A notification says when a task needs its person.',
  'daemon status': 'The status bar shows it.',
  'daemon list': "It is about other windows' projects.",
  'daemon kill-stray': "It is about other windows' projects.",
  'system passphrase status': 'Setting and removing the passphrase both say whether there is one.',
  'system store-check': 'It is for when the daemon, which the editor works through, cannot start.',
  'system store-backup': 'The daemon makes backups by itself. This one is for scripts.',
  'system store-restore': 'It runs without a daemon. A damaged store names it as the remedy.',
  'team enable': "It is run once, at the server's terminal, and cannot be undone.",
  forward: 'It holds a port for as long as it runs in a shell. Open Service finds its own way.',
  completion: 'It is for shells.',
  rpc: 'It is for scripts.',
  lsp: 'It is for other editors.',
  mcp: "VS Code's chat runs it, as a server that the extension registers.",
};

test('every verb of the CLI has a command in the palette, or a reason to have none', async () => {
  const { text } = project();
  async function verbsOf(path: string[]): Promise<string[]> {
    const help = await text(...path, '--help');
    // Every command takes options, and only one with no required argument can have verbs under it.
    const listed = [...help.matchAll(/^ {2}([a-z-]+) \[options\]( <)?/gm)];
    if (listed.length === 0) return [path.join(' ')];
    const verbs: string[] = [];
    for (const [, name, argument] of listed) {
      verbs.push(...(argument ? [[...path, name].join(' ')] : await verbsOf([...path, name])));
    }
    return verbs;
  }
  const human = (await verbsOf([])).filter((verb) => !(verb in EXCEPTIONS));
  expect(human.sort()).toEqual(Object.keys(IN_THE_PALETTE).sort());

  const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false');
  const offered = [
    ...contributes.commands.map(({ command }) => command),
    ...contributes.views.lazy.map(({ id }) => `${id}.focus`),
  ].filter((id) => !hidden.some(({ command }) => command === id));
  expect(Object.values(IN_THE_PALETTE).filter((id) => !offered.includes(`lazy.${id}`))).toEqual([]);
});

function same(verbs: string) {
  return Object.fromEntries(verbs.split(' ').map((verb) => [verb, verb]));
}
