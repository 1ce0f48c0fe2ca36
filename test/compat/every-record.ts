import type { Store } from '../../server/store/store';
import type { Actor } from '../../shared/call';
import type { MemberId, TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';

export const [WORKED, LANDED, CLOSED, SUBTASK] = ['1', '2', '3', '4'].map((digit) =>
  digit.repeat(32),
) as [TaskId, TaskId, TaskId, TaskId];
export const [ADMIN, INVITED] = ['admin', 'invited'] as [MemberId, MemberId];
export const [BASE, HEAD, LATER, SQUASH] = ['a', 'b', 'c', 'd'].map((digit) =>
  digit.repeat(40),
) as [string, string, string, string];
export const MEMBER: Actor = { kind: 'member', name: 'Test Admin', member: ADMIN };
export const IDENTITY = { issuer: 'https://sign-on.example', subject: 'admin' };
export const ACCOUNT = { payer: ADMIN, place: 'api', credential: 'anthropic', fingerprint: 'f' };
export const TICK = { kind: 'step', text: 'Run the tests' } as const;

const AGENT: Actor = { kind: 'agent', name: 'claude-code', task: WORKED };
const AT = Date.UTC(2026, 0, 1);
const NEVER = Date.UTC(2200, 0, 1);
const USAGE = { inputTokens: 120, outputTokens: 30, cacheReadTokens: 7, cacheWriteTokens: null };
const PROBLEM = { code: 'push_failed', message: 'It was refused.', remedy: { next: 'Try again.' } };
const TIP = { commit: BASE, name: 'main', source: 'local' } as const;

/** Puts a row in every table, through the classes that the daemon writes with. */
export function writeEveryRecord(store: Store) {
  store.transaction(() => {
    writeTeam(store);
    writeTasks(store);
    writeTurns(store);
    writeDiscussion(store);
    writeReviews(store);
    writeMerges(store);
    writeForge(store);
    writeKnowledge(store);
    writeUsage(store);
  });
}

function writeTeam(store: Store) {
  for (const [id, name, role, joinedAt] of [
    [ADMIN, 'Test Admin', 'admin', AT],
    [INVITED, 'Test Viewer', 'viewer', null],
  ] as const) {
    store.members.insert({ id, email: `${id}@example.com`, name, role, createdAt: AT, joinedAt });
  }
  store.invitations.replace({ member: INVITED, expiresAt: NEVER, invitedBy: ADMIN }, 'code-hash');
  store.identities.insert(IDENTITY, ADMIN);
  store.browsers.insert(
    { id: 'one', name: 'Firefox', kind: 'browser', member: ADMIN, createdAt: AT, lastSeenAt: AT },
    'secret-hash',
  );
  store.memberCredentials.put({
    member: ADMIN,
    name: 'anthropic',
    kind: 'api_key',
    sealed: 'made-up',
    keyRevision: '1',
    revision: '1',
  });
  store.teamAudit.insert({
    at: AT,
    actor: MEMBER,
    action: 'lazy/team/invite',
    task: null,
    outcome: 'ok',
    details: { role: 'viewer' },
  });
  store.savedSettings.save('review.mode', 'off', MEMBER);
  store.facts.set('start_services_cmd', 'npm run dev');
  store.requests.answer({ id: 'request', method: 'lazy/tasks/create' }, { code: 'worked' });
}

function writeTasks(store: Store) {
  for (const [id, code, more] of [
    [WORKED, 'worked', { reviewMode: 'off' }],
    [LANDED, 'landed', {}],
    [CLOSED, 'closed', { origin: { kind: 'clone', task: 'landed' } }],
    [SUBTASK, 'subtask', { parent: 'worked', target: 'lazy/worked' }],
  ] as const) {
    const goal = `Goal of ${code}: größer, 大きく, 🙂`;
    const choices = { agent: 'claude-code', model: 'a-model', effort: 'high' } as const;
    store.tasks.insert(
      { id, code, goal, type: 'task', branch: `lazy/${code}`, target: 'main', ...choices, ...more },
      MEMBER,
    );
    store.prompts.add(id, { goal, prompt: `A prompt\r\nfor ${code}` }, MEMBER);
  }
  store.tags.add(WORKED, ['bug', 'ui']);
  store.taskPayers.put(WORKED, ADMIN);
  store.attempts.open('contest', [LANDED, CLOSED]);
  store.attempts.setStart(1, { target: 'main', commit: BASE, source: 'local' });
  store.attempts.decide(1, 'landed');
  store.tasks.transition(CLOSED, 'abandoned', { actor: MEMBER, reason: 'Another attempt won.' });
  store.memberSessions.open(WORKED, { member: ADMIN, name: 'Test Admin' });
  store.memberSessions.close(WORKED);

  const message = store.messages.insert({
    task: WORKED,
    subject: 'push',
    title: 'A push failed',
    problem: PROBLEM,
  });
  store.messages.markRead(message, MEMBER);
  const job = store.jobs.insert({
    kind: 'survey',
    task: WORKED,
    lane: taskLane(WORKED),
    payload: {},
    actor: MEMBER,
  });
  store.jobs.postpone(job, { notBefore: NEVER, waitingFor: 'retry', attempts: 1 });
}

function writeTurns(store: Store) {
  for (const task of [WORKED, LANDED]) {
    const turn = {
      task,
      number: 1,
      kind: 'work',
      agent: 'claude-code',
      model: 'a-model',
      effort: 'high',
      promptVersion: 1,
      commitBefore: BASE,
      payer: ADMIN,
    } as const;
    store.tasks.transition(task, 'working', { actor: MEMBER }, { base: BASE, baseSource: 'local' });
    store.tasks.update(task, { waiting: { reason: 'slot', until: null } });
    store.turns.begin(turn, { actor: MEMBER, content: 'Begin the work.' });
    store.turns.end(turn, {
      outcome: 'completed',
      cause: null,
      commitAfter: HEAD,
      usage: USAGE,
      model: 'a-model',
      reply: 'The work is done.',
    });
    const session = { id: 'session', agent: 'claude-code' };
    const fields = { head: HEAD, turnCount: 1, finalNote: 'Done.', session };
    store.tasks.transition(task, 'blocked', { actor: AGENT }, fields);
  }
  // The other turn's commits stay unread.
  const [unread] = store.taskCommits.unread(1);
  store.taskCommits.record(unread!, [{ id: HEAD, message: 'Add the feature', at: AT }]);
  store.feedback.queue(WORKED, 'Cover it with a test.', MEMBER);
  store.postTurns.put(WORKED, { head: HEAD, failure: 'exited with 1' });
}

function writeDiscussion(store: Store) {
  const task = WORKED;
  const lines = {
    file: 'a.ts',
    side: 'new' as const,
    line: 2,
    endLine: 3,
    commit: HEAD,
    snippet: 'a\nb',
  };
  const thread = store.threads.open(task, { lines, prose: null });
  const said = { task, actor: MEMBER, intent: 'comment' } as const;
  const comment = store.threads.add({ ...said, thread, body: 'Rename this.' });
  store.threads.markDelivered(comment, 1);
  store.threads.reword(store.threads.message(comment.id), 'Rename both.', MEMBER);

  const asked = store.threads.open(task, { lines: null, prose: { quote: 'done', section: null } });
  const ask = { ...said, thread: asked, state: 'answered' } as const;
  const { id: answers } = store.threads.add({ ...ask, intent: 'ask', body: 'Why so?' });
  store.threads.add({
    ...ask,
    intent: 'answer',
    body: 'It is simpler.',
    actor: AGENT,
    answers,
    source: 'session',
  });
  store.threads.fileSettled(task, MEMBER);
  store.notes.add(task, 'Mind the locale.', MEMBER);

  const id = store.raised.add(
    {
      task,
      turn: 1,
      blocking: true,
      content: 'Round up or down?',
      options: ['Up', 'Down'],
      proposedCode: 'rounding',
      proposedPrompt: 'Settle the rounding.',
    },
    AGENT,
  );
  const item = store.raised.find(id)!;
  store.raised.addComment(item, 'Banks round to even.', AGENT);
  const decision = { kind: 'respond', text: 'Up.', goal: null, code: null, at: AT } as const;
  store.raised.decide(item, { ...decision, actor: MEMBER });
}

function writeReviews(store: Store) {
  const task = WORKED;
  const picture = { name: 'page.png', mediaType: 'image/png' };
  const artifact = store.artifacts.add({
    ...picture,
    task,
    size: 3,
    sha256: 'e'.repeat(64),
    isAttachment: false,
    actor: AGENT,
  });
  const items = [{ kind: 'file' as const, file: 'a.ts' }];
  store.reports.put(
    task,
    {
      turn: 1,
      sections: [{ kind: 'what_was_done', body: 'Totals are rounded.' }],
      groups: [{ id: 'core', title: 'Rounding', summary: 'The rule.', tier: 'core', items }],
      steps: [{ key: 'key', text: TICK.text, commands: ['npm test'] }],
      screenshots: [{ ...picture, artifact: artifact.id, caption: 'The page' }],
    },
    AGENT,
  );
  store.reviews.submit(task, 1, {
    verdict: 'needs_work',
    findings: [{ severity: 'high', file: 'a.ts', line: 2, body: 'Off by one.' }],
    security: 'Fine.',
    dataIntegrity: 'Fine.',
  });
  store.reviews.end({
    task,
    turn: 1,
    source: 'requested',
    head: HEAD,
    failure: null,
    actor: MEMBER,
  });

  const range = { base: BASE, head: HEAD };
  store.protectedFiles.save(
    task,
    {
      ...range,
      path: 'lazy.toml',
      fingerprint: 'f',
      decision: 'approved',
      decidedBy: MEMBER,
      justification: 'It needs a port.',
      nudgedTurn: 1,
    },
    MEMBER,
  );
  store.protectedFiles.planRestore(task, { from: BASE, to: HEAD, files: ['b.ts'], kept: LATER });
  store.protectedFiles.settleRestore(task, 1, 'landed');
  store.justifications.add(task, 'Docs', { reason: 'Nothing visible changed.', turn: 1 }, AGENT);
  store.justifications.markNudged(task, 'maintain', 'Docs', { ...range, turn: 1 });

  store.reviewMarks.set(task, MEMBER, range);
  store.drafts.save(task, MEMBER, { box: 'box', text: 'Half a th', place: { file: 'a.ts' } });
  store.drafts.addSideMessage(task, MEMBER, 'Sent beside the draft.');
  store.drafts.tick(task, MEMBER, TICK);
  store.drafts.carryTick(task, TICK, { kind: 'step', text: 'Run all the tests' });
}

function writeMerges(store: Store) {
  const sync = store.syncs.insert(WORKED, MEMBER);
  const files = [{ path: 'a.ts', kind: 'text' as const, ours: HEAD, theirs: BASE }];
  const conflict = { files, uncommitted: ['b.ts'], finalNote: 'Done.' };
  store.syncs.beginResolving(sync, { tip: TIP, from: BASE, to: HEAD }, conflict);
  store.syncs.settle(sync, 'resolved');
  store.syncs.setSeenTip(WORKED, BASE);

  const place = { parent: null, target: 'main' };
  const move = store.moves.insert(WORKED, { place, onConflict: 'refuse' }, MEMBER);
  store.moves.setPlan(move, {
    place,
    from: LATER,
    to: HEAD,
    formerBase: LATER,
    base: BASE,
    tip: TIP,
    isSameChange: true,
    obstacle: null,
    wantsSync: false,
  });
  store.moves.settle(move, 'moved');
  store.moves.addFormerBase(WORKED, LATER);

  const task = LANDED;
  const accept = store.accepts.insert({
    task,
    head: HEAD,
    fromStatus: 'blocked',
    reason: 'It reads well.',
    message: 'Land the feature',
    actor: MEMBER,
  });
  store.tasks.transition(task, 'merging', { actor: MEMBER });
  const merge = { head: HEAD, squash: SQUASH };
  const check = store.checks.begin({ ...merge, task, accept, command: 'npm test' });
  store.checks.end(check, task, { failure: null, output: '3 passed' });
  store.accepts.setMerge(accept, { ...merge, targetBefore: BASE, rebased: [LATER] });
  store.accepts.settle(accept, 'landed');
  store.tasks.transition(task, 'complete', { actor: MEMBER });
  const step = { accept, name: 'push', task, target: 'main', parent: null } as const;
  store.steps.insert(step);
  store.steps.fail(step, PROBLEM, NEVER);
  store.reverts.save({ task: CLOSED, accept, seed: LATER });
}

function writeForge(store: Store) {
  const task = WORKED;
  const request = store.pullRequests.insert({
    task,
    forge: 'gitea',
    repository: 'shop/shop',
    number: 7,
    url: 'https://forge.example/shop/shop/pulls/7',
    branch: 'lazy/worked',
    state: 'closed',
    isDraft: false,
    base: 'main',
    head: HEAD,
    pushedHead: HEAD,
  });
  store.pullRequests.update(request.id, { hold: { kind: 'reviews', reason: 'It needs one.' } });
  store.submissions.update(task, { title: 'Round totals', sentHead: HEAD, target: 'main' });
  store.forgeComments.insert(request, {
    forgeId: '70',
    forgeThread: '70',
    message: null,
    note: 1,
    isTrusted: true,
    isPraise: false,
    isNew: false,
  });
  store.checkFailures.insert(task, HEAD, 'The lint job failed.');
  store.forgeBranches.remember('shop/shop', 'main', true);
}

function writeKnowledge(store: Store) {
  store.journal.add(WORKED, 'Chose integers for cents.', MEMBER);
  for (const body of ['Use tabs.', 'Use spaces.']) {
    store.memories.save({ name: 'style', description: 'How code looks', body, actor: MEMBER });
  }
  const compaction = { namedThrough: 1, summary: 'Style.', summarizedThrough: 1, summarizedAt: AT };
  store.memories.compact(compaction, MEMBER);

  const { id } = store.conversations.open({
    task: null,
    kind: 'builder',
    actor: MEMBER,
    setting: {
      agent: 'claude-code',
      harness: 'claude-code',
      model: null,
      effort: null,
      since: AT,
      session: 'builder-session',
      host: null,
      commitBefore: null,
    },
  });
  const messages = [
    { role: 'human', text: 'Plan the checkout.' },
    { role: 'agent', text: 'Two tasks will do.' },
  ] as const;
  store.conversations.capture(id, { title: 'Checkout', messages: [...messages], usage: USAGE });
  store.conversations.end(id);
}

function writeUsage(store: Store) {
  const task = WORKED;
  store.toolRecords.addCall(task, 'call', 'Bash', AT);
  store.toolRecords.setSize(store.toolRecords.addResult(task, 'call', AT)!, 40);
  for (const at of [AT - 1, AT]) store.toolRecords.addRequest(task, 1, at, { usage: USAGE });
  store.toolRecords.prune({ before: AT, keep: 100, limit: 100 });
  store.spending.add({ task, turn: 1, day: AT, tokens: 150 });
  store.spending.add({ task: 'builder:1', turn: null, day: AT, tokens: 50 });
  store.accounts.update(ACCOUNT, {
    windows: [{ name: '5h', usedPercent: 40, resetsAt: NEVER, seenAt: AT }],
    pause: { until: AT, message: 'The limit is reached.' },
  });
  store.denials.add(task, {
    kind: 'egress',
    subject: 'example.com:443',
    reason: 'It is not on the allowlist.',
    setting: 'proxy.egress_allowlist',
    remedy: null,
    turn: 1,
    at: AT,
  });
}
