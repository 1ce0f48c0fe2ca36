import type { Store } from '../../server/store/store';
import {
  ACCOUNT,
  ADMIN,
  CLOSED,
  HEAD,
  IDENTITY,
  INVITED,
  LANDED,
  LATER,
  MEMBER,
  SUBTASK,
  TICK,
  WORKED,
} from './every-record';

/** Each is asked of the stores of all releases, so a name stays when the code behind it changes. */
const READS: Record<string, (store: Store) => unknown> = {
  tasks: ({ tasks }) => [WORKED, LANDED, CLOSED, SUBTASK].map((id) => tasks.get(id)),
  history: ({ tasks }) => tasks.history(LANDED),
  prompts: ({ prompts }) => prompts.latest(WORKED),
  turns: ({ turns }) => turns.page(WORKED, 0).items,
  unreadTurns: ({ taskCommits }) => taskCommits.unread(10),
  feedback: ({ feedback }) => feedback.queued(WORKED),
  postTurn: ({ postTurns }) => postTurns.last(WORKED),
  contest: ({ attempts }) => attempts.contestOf(LANDED),
  jobs: ({ jobs }) => jobs.all(),
  request: ({ requests }) => requests.find('request'),
  fact: ({ facts }) => facts.get('start_services_cmd'),
  message: ({ messages }) => messages.get(1, MEMBER),

  threads: ({ threads }) => [1, 2].map((id) => [threads.find(id), threads.messagesOf(id)]),
  wordings: ({ threads }) => threads.earlierWordings(1),
  filing: ({ threads }) => threads.isFiled(2, MEMBER),
  notes: ({ notes }) => notes.page(WORKED, 0).items,
  raised: ({ raised }) => raised.ofTask(WORKED).map((item) => [item, raised.comments(item.id)]),
  artifacts: ({ artifacts }) => artifacts.ofTask(WORKED),
  report: ({ reports }) => reports.latest(WORKED),
  reviews: ({ reviews }) => reviews.ofTask(WORKED),
  protectedFiles: ({ protectedFiles }) => protectedFiles.ofTask(WORKED),
  restores: ({ protectedFiles }) => protectedFiles.restores(WORKED),
  reasons: ({ justifications }) => justifications.reasons(WORKED, 'Docs', 10),
  nudge: ({ justifications }) => justifications.lastNudge(WORKED, 'maintain', 'Docs'),
  reviewMark: ({ reviewMarks }) => reviewMarks.find(WORKED, MEMBER),
  draft: ({ drafts }) => drafts.find(WORKED, MEMBER, 'box'),
  ticks: ({ drafts }) => drafts.withSuccessors(WORKED, TICK),

  sync: ({ syncs }) => [syncs.get(1), syncs.seenTip(WORKED)],
  move: ({ moves }) => [moves.get(1), moves.formerBases(WORKED)],
  accept: ({ accepts }) => accepts.lastLanded(LANDED),
  rebased: ({ provenance }) => provenance.acceptOf(LATER),
  check: ({ checks }) => checks.lastEnded(LANDED),
  steps: ({ steps }) => steps.list(null),
  revert: ({ reverts }) => reverts.latestOf(1),
  submission: ({ submissions }) => submissions.get(WORKED),
  forgeComments: (store) => store.forgeComments.ofRequest(store.pullRequests.get(1)),
  checkFailure: ({ checkFailures }) => checkFailures.queued({ id: WORKED, head: HEAD }),
  forgeBranch: ({ forgeBranches }) => forgeBranches.isProtected('shop/shop', 'main'),

  journal: ({ journal }) => journal.latest(WORKED, 10),
  memories: ({ memories }) => memories.versions('style', 100).items,
  compaction: ({ memories }) => memories.compaction(),
  conversation: ({ conversations }) => [conversations.find(1), conversations.messagesOf(1)],
  relatedTasks: ({ taskWords }) => [...taskWords.having('landed', 'goal', 10)],

  tools: ({ toolRecords }) => toolRecords.tools([WORKED], null),
  traffic: ({ toolRecords }) => toolRecords.observed([WORKED], null),
  pasts: ({ stats }) => stats.pasts([WORKED]),
  spending: ({ spending }) => spending.since(0),
  account: ({ accounts }) => accounts.get(ACCOUNT),
  denials: ({ denials }) => denials.list(WORKED),

  members: ({ members }) => members.list(),
  invitation: ({ invitations }) => invitations.of(INVITED),
  identity: ({ identities }) => identities.memberOf(IDENTITY),
  signIn: ({ browsers }) => browsers.withSecret('secret-hash'),
  credentials: ({ memberCredentials }) => memberCredentials.list(ADMIN),
  payer: ({ taskPayers }) => taskPayers.find(WORKED),
  memberSession: ({ memberSessions }) => memberSessions.untold(WORKED),
  teamAudit: ({ teamAudit }) => teamAudit.before(100, 10, null),
  savedSettings: ({ savedSettings }) => savedSettings.list(),
};

/** What `writeEveryRecord` wrote, as this version's code reads it, in plain JSON. */
export function readBack(store: Store): Record<string, unknown> {
  const answers = Object.entries(READS).map(([name, read]) => [name, read(store) ?? null]);
  return JSON.parse(JSON.stringify(Object.fromEntries(answers)));
}
