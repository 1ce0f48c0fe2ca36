import { expect, test } from 'vitest';
import clearances from '../../extension/team/clearances.json';
import { contributes } from '../../package.json';

/** They read, or change only what is the person's own or on their own machine. */
const FOR_VIEWERS = `
  watch showUsageLimits compareAttempts showTask showMergeQueue showPending showCheck showForecast
  openArtifact copyBranchName showOperationLog showConversation revealThread comments.cancelEdit
  reconnect showOutput openDashboard search openTaskPage showPrompts showTraffic showClusters
  showStats showJournal showMemories openComparison openInBrowser why pageBack pageForward
  showBuilders readConversation showDigest saveDigest openChanges openFileDiff markViewedAndNext
  nextFile previousFile updateDiffs attachToDraft chooseDraftOptions discardDraft openDraft
  getStarted listCredentials removeCredential playground removePlayground installCli uninstallCli
  copyLink openLink openPullRequest reviewTask closeReview chooseScope markReviewed viewAsTree
  viewAsList openChangesUnderReview queue.sort inbox.markRead inbox.markAllRead inbox.followRemedy
  login logout showMembers showProjectSettings copyStep
`;

test("every command is either a viewer's, or hidden from the roles that lack it", () => {
  const named = [...FOR_VIEWERS.trim().split(/\s+/), ...Object.values(clearances).flat()];
  const submenus = contributes.submenus.map(({ id }) => id);
  const commands = named.map((name) => `lazy.${name}`).filter((id) => !submenus.includes(id));
  expect(commands.sort()).toEqual(contributes.commands.map(({ command }) => command).sort());
});
