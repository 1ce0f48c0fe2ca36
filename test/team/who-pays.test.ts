import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startForge } from '../support/forges/start';
import { memberMachine } from '../support/member-machine';
import { always, fail, say, scriptedModel } from '../support/scripted-model';
import { addMember } from '../support/team';
import { keyOf, payingTeam, PROJECT_KEY, WORKS } from './paying-team';

const refusalOf = (call: Promise<unknown>) =>
  call.then(
    () => Promise.reject(new Error('It was not refused.')),
    ({ code, message, remedy }) => ({ code, message, remedy }),
  );

test("the model sees each member's key on exactly their turns", async () => {
  const { p, model, ada, bo, begin, create, get, rested, spent, restart } = await payingTeam({
    daemon: { auto_sync: 'always' },
  });
  const task = 't';
  await create(bo, task, `echo t > a; ${WORKS}`);
  await ada.call('lazy/turns/start', { task });
  await rested(task);
  await bo.call('lazy/turns/unblock', { task, message: 'Go on.' });
  await rested(task);
  const ask = await ada.call('lazy/threads/post', { task, intent: 'ask', body: 'Why?' });
  await ada.call('lazy/threads/wait', { task, message: ask.id });
  await ada.call('lazy/reviews/run', { task });
  expect(spent()).toEqual(['t work: Ada', 't work: Bo', 't ask: Ada', 't review: Ada']);

  await begin(ada, 'auto', `${WORKS}; echo auto > a`, {
    agent: 'nudged',
    review: 'separate',
  });
  const { head } = await rested('auto');
  expect(spent()).toEqual(['auto work: Ada', 'auto nudge: Ada', 'auto review: Ada']);

  // Neither its author nor whoever accepts pays for a dependent, or for another task's conflict.
  await create(ada, 'next', WORKS);
  await bo.call('lazy/turns/start', { task: 'next', after: 'auto' });
  await ada.call('lazy/merge/accept', { task: 'auto', head: head! });
  await rested('next');
  await expect.poll(() => get(task)).toMatchObject({ status: 'blocked', turnCount: 5 });
  expect(spent().sort()).toEqual(['next work: Bo', 't sync: Bo']);

  const delegates = `${WORKS}; tool create '{"goal": "Part", "code": "sub"}'; tool start '{"task_id": "sub"}'`;
  await begin(bo, 'parent', delegates);
  await rested('parent');
  await rested('sub');
  expect(spent()).toEqual(['parent work: Bo', 'sub work: Bo']);

  const builder = await bo.connect('builder');
  await create(ada, 'built', WORKS);
  const start = { name: 'lazy_start', arguments: { task_id: 'built' } };
  await builder.call('lazy/mcp/request', { method: 'tools/call', params: start });
  await rested('built');
  expect(spent()).toEqual(['built work: Bo']);

  const asked = model.requests.length;
  const cut = await begin(ada, 'cut', '[ "$turn" != 1 ] || await_file never');
  await expect.poll(() => model.requests.length).toBe(asked + 1);
  await restart();
  p.release(cut, 'never');
  await expect.poll(() => get('cut')).toMatchObject({ status: 'blocked', turnCount: 2 });
  expect(spent()).toEqual(['cut work: Ada', 'cut work: Ada']);

  await p.lazy('unblock', 'next', '-m', 'Go on.');
  await rested('next');
  expect(spent()).toEqual(['next work: the-project']);
  expect(await p.text('show', 'next')).toMatch(/paid by Bo[^]*paid by the project/);
  const server = await p.connect();
  const { items } = await server.call('lazy/stats/audit', { task: 'cut', kind: 'request' });
  expect(items[0]?.request?.payer).toBe('Ada');

  const { folder } = p.layout();
  const files = (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  expect(files.some((path) => path.endsWith('.db'))).toBe(true);
  expect(files.filter((path) => readFileSync(path).includes(keyOf('')))).toEqual([]);
});

test('a turn that an upgrade resumes is still paid for by its member', async () => {
  const { p, model, bo, begin, spent } = await payingTeam({ daemon: { auto_resume: false } });
  await begin(bo, 'cut', '[ "$turn" != 1 ] || await_file never');
  await expect.poll(() => model.requests.length).toBe(1);
  expect(await p.lazy('upgrade', '--yes')).toMatchObject({ resumed: ['cut'] });
  await p.settled('cut');
  expect(spent()).toEqual(['cut work: Bo', 'cut work: Bo']);
});

test('a revision, a fix, a retry and a wake are paid for by whoever led to them', async () => {
  const { p, model, ada, bo, begin, create, get, rested, spent } = await payingTeam();
  const flawed = `touch flaw; commit Work; tool final '{}'`;
  await create(ada, 'revised', flawed);
  await bo.call('lazy/turns/start', { task: 'revised', review: 'low_high' });
  await rested('revised');
  expect(spent()).toEqual(['revised work: Bo', 'revised review: Bo', 'revised revise: Bo']);

  await begin(bo, 'fixed', flawed);
  await rested('fixed');
  await ada.call('lazy/reviews/run', { task: 'fixed', fix: true });
  await expect.poll(() => get('fixed')).toMatchObject({ status: 'blocked', turnCount: 3 });
  expect(spent()).toEqual(['fixed work: Bo', 'fixed review: Ada', 'fixed work: Ada']);

  await create(ada, 'lead', 'true', { type: 'cluster' });
  await bo.call('lazy/turns/start', { task: 'lead' });
  await rested('lead');
  await create(ada, 'part', `await_file go; ${WORKS}`, { parent: 'lead' });
  const part = await ada.call('lazy/turns/start', { task: 'part' });
  await bo.call('lazy/turns/resume', { task: 'lead' });
  await expect.poll(() => get('lead')).toMatchObject({ waiting: { reason: 'subtasks' } });
  p.release(part, 'go');
  await expect.poll(() => get('lead')).toMatchObject({ status: 'blocked', turnCount: 3 });
  expect(spent().sort()).toEqual([...Array(3).fill('lead work: Bo'), 'part work: Ada']);

  model.push(fail(529), always(say('Fine')));
  await begin(bo, 'retried');
  await expect.poll(() => get('retried')).toMatchObject({ status: 'blocked', turnCount: 2 });
  expect(spent()).toEqual(['retried work: Bo', 'retried work: Bo']);
});

test("a reaction to a forge is paid for by whoever set the task going, or else isn't run", async () => {
  const forge = await startForge('gitlab');
  onTestFinished(() => forge.stop());
  const { origin, ada, bo, create, get, rested, spent } = await payingTeam({}, forge);
  const task = 't';
  await create(ada, task, WORKS);
  await bo.call('lazy/turns/start', { task });
  await rested(task);
  const { pullRequest } = await ada.call('lazy/forge/submit', { task, yes: true });
  const comment = async (body: string) => {
    await origin!.comment(pullRequest.number, { by: 'colleague', body });
    await ada.call('lazy/forge/refresh', { task });
  };
  await comment('Rename it.');
  await expect.poll(() => get(task)).toMatchObject({ status: 'submitted', turnCount: 2 });
  await bo.call('lazy/auth/remove', { name: 'anthropic' });
  await comment('And again.');
  await expect
    .poll(() => get(task))
    .toMatchObject({
      ...{ status: 'submitted', turnCount: 2, problem: { code: 'missing_credential' } },
    });
  expect(spent()).toEqual(['t work: Bo', 't work: Bo']);
});

test("the CLI on a member's machine says what to connect, and connects it at the team", async () => {
  const { p, rested, spent } = await payingTeam();
  const server = await p.connect();
  const { invitation } = await server.call('lazy/team/invite', { email: 'cy@example.com' });
  const m = memberMachine();
  expect(await m.text('login', invitation.url)).toContain('lazy auth set anthropic');
  expect(await m.text('auth', 'list')).toContain('You have connected no credential.');
  await m.lazy('create', '--code', 't', '--goal', 'Do t', '--prompt', `RUN ${WORKS}`);
  const refused = await m.run(['start', 't']);
  expect(refused.stderr).toMatch(/has not connected one[^]*lazy auth set anthropic/);

  const stored = await m.run(['auth', 'set', 'anthropic'], { input: `${keyOf('Cy')}\n` });
  expect(stored.stdout).toContain('for your own turns at');
  expect(await m.lazy('auth', 'list')).toMatchObject([{ name: 'anthropic', keptIn: 'team' }]);
  await m.lazy('start', 't');
  await rested('t');
  expect(spent()).toEqual(['t work: Cy']);
  await m.lazy('auth', 'remove', 'anthropic');
  expect(await m.lazy('auth', 'list')).toEqual([]);
});

test("a member reaches only their own credentials, and never spends the project's", async () => {
  const { p, ada, bo, begin, create, get, rested, spent } = await payingTeam();
  const cy = await addMember(p, 'member', 'Cy');
  const own = { name: 'anthropic', kind: 'api_key', source: 'stored', keptIn: 'team' };
  expect(await ada.call('lazy/auth/list', {})).toEqual({ credentials: [own], missing: [] });
  expect(await cy.call('lazy/auth/list', {})).toEqual({ credentials: [], missing: ['anthropic'] });
  expect(await cy.call('lazy/auth/remove', { name: 'anthropic' })).toEqual({ removed: false });
  const setting = (name: string, secret: string) =>
    refusalOf(ada.call('lazy/auth/set', { name, secret }));
  expect((await setting('github', 'made-up')).code).toBe('project_credential');
  expect((await setting('anthropic', 'two words')).code).toBe('invalid_credential');
  expect(await p.lazy('auth', 'list')).toMatchObject([{ source: 'ANTHROPIC_API_KEY' }]);

  const missing = {
    code: 'missing_credential',
    remedy: { command: 'lazy auth set anthropic', action: { method: 'lazy/auth/set' } },
  };
  await begin(bo, 't');
  await rested('t');
  await create(cy, 'new', WORKS);
  const agents = [{ agent: 'script' }, { agent: 'nudged' }];
  for (const call of [
    () => cy.call('lazy/turns/start', { task: 'new' }),
    () => cy.call('lazy/turns/start', { task: 'new', after: 't' }),
    () => cy.call('lazy/attempts/start', { task: 'new', agents }),
    () => cy.call('lazy/turns/unblock', { task: 't', message: 'Kept words' }),
    () => cy.call('lazy/reviews/run', { task: 't' }),
    () => cy.call('lazy/sync/run', { task: 't', message: 'More words' }),
  ]) {
    expect(await refusalOf(call())).toMatchObject(missing);
  }
  const ask = await cy.call('lazy/threads/post', { task: 't', intent: 'ask', body: 'Why?' });
  expect(ask).toMatchObject({ body: 'Why?', state: 'failed', problem: missing });
  expect(await create(cy, 'later', WORKS, { after: 't' })).toMatchObject({
    ...{ status: 'backlog', after: null, problem: missing },
  });
  expect((await get('t')).problem).toBeNull();
  expect(await get('new')).toMatchObject({ status: 'backlog', waiting: null });
  await cy.call('lazy/turns/start', { task: 'new', agent: 'free' });
  expect((await rested('new')).problem).toBeNull();
  await bo.call('lazy/turns/resume', { task: 't' });
  expect(p.prompt(await rested('t'), 2)).toMatch(/Kept words[^]*More words/);
  expect(spent()).toEqual(['t work: Bo', 't work: Bo']);

  const key = join(p.layout().sealingKey, 'credentials.json');
  expect(statSync(key).mode & 0o777).toBe(0o600);
  rmSync(key);
  await ada.call('lazy/auth/set', { name: 'anthropic', secret: keyOf('Ada') });
  expect(await bo.call('lazy/auth/list', {})).toEqual({
    credentials: [{ ...own, isLost: true }],
    missing: ['anthropic'],
  });
  const lost = await refusalOf(bo.call('lazy/turns/resume', { task: 't' }));
  expect(lost).toMatchObject({ ...missing, remedy: { next: 'Connect it again.' } });
  await ada.call('lazy/turns/resume', { task: 't' });
  await rested('t');
  expect(spent()).toEqual(['t work: Ada']);
});

test("a fallback endpoint gets the member's own key for it, or the turn is refused", async () => {
  const spare = await scriptedModel([always(say('Fine'))]);
  const fallback = [{ endpoint: spare.url, credential: 'spare' }];
  const { p, model, bo, begin, rested } = await payingTeam({ proxy: { fallback } });
  await (await p.connect()).call('lazy/auth/set', { name: 'spare', secret: PROJECT_KEY });
  expect((await refusalOf(begin(bo, 't'))).remedy.command).toBe('lazy auth set spare');

  await bo.call('lazy/auth/set', { name: 'spare', secret: 'spare-key' });
  model.push(always(fail(529)));
  await bo.call('lazy/turns/start', { task: 't' });
  await rested('t');
  expect(spare.requests.map(({ headers }) => headers['x-api-key'])).toEqual(['spare-key']);
});

test('a task rests when its payer has no credential left, or may run nothing more', async () => {
  const { p, model, ada, bo, begin, rested, spent } = await payingTeam();
  const untilAsked = (count: number) => expect.poll(() => model.requests.length).toBe(count);
  const finishes = `await_file go; ${WORKS}; tool final '{}'`;
  const reviewed = await begin(bo, 'reviewed', finishes, { review: 'separate' });
  const nudged = await begin(bo, 'nudged', 'await_file go; touch left', { agent: 'nudged' });
  await untilAsked(2);
  await bo.call('lazy/auth/remove', { name: 'anthropic' });
  for (const task of [reviewed, nudged]) {
    p.release(task, 'go');
    expect((await rested(task.code)).problem).toMatchObject({
      code: 'missing_credential',
      message: expect.stringContaining('Bo has not connected one'),
    });
  }

  await bo.call('lazy/auth/set', { name: 'anthropic', secret: keyOf('Bo') });
  await begin(bo, 'demoted', 'await_file never');
  const others = await begin(ada, 'others', 'await_file go; ask');
  await untilAsked(4);
  await ada.call('lazy/team/role', { member: bo.id, role: 'viewer' });
  expect((await rested('demoted')).problem?.message).toContain('Bo is now a viewer');

  await ada.call('lazy/team/role', { member: bo.id, role: 'member' });
  const back = await bo.connect();
  await begin({ call: back.call.bind(back) }, 'removed', '[ "$turn" != 1 ] || await_file never');
  await untilAsked(5);
  spent();
  await ada.call('lazy/team/remove', { member: bo.id });
  expect((await rested('removed')).problem).toMatchObject({ code: 'payer_gone' });

  p.release(others, 'go');
  expect((await rested('others')).problem).toBeNull();
  await ada.call('lazy/turns/unblock', { task: 'removed', message: 'Go on.' });
  expect((await rested('removed')).problem).toBeNull();
  expect(spent()).toEqual(['others work: Ada', 'removed work: Ada']);
});

test("a removed member's waiting turns end at once, and their words are kept", async () => {
  const limits = { max_concurrent_tasks: 1 };
  const { p, ada, bo, begin, create, get, rested, spent } = await payingTeam({ limits });
  await begin(bo, 'begun');
  await rested('begun');
  const busy = await begin(ada, 'busy', 'await_file go');
  await bo.call('lazy/turns/unblock', { task: 'begun', message: 'Kept words' });
  await begin(bo, 'queued');
  await create(bo, 'later', WORKS, { after: 'busy' });
  await begin(ada, 'behind');

  await ada.call('lazy/team/remove', { member: bo.id });
  const problem = { code: 'payer_gone', message: expect.stringContaining('Bo has been removed') };
  expect(await Promise.all(['begun', 'queued', 'later'].map(get))).toMatchObject(
    ['blocked', 'backlog', 'backlog'].map((status) => ({ status, problem, waiting: null })),
  );
  await expect.poll(() => get('behind')).toMatchObject({ waiting: { position: 1 } });
  p.release(busy, 'go');
  await ada.call('lazy/turns/resume', { task: 'begun' });
  expect(p.prompt(await rested('begun'), 2)).toContain('Kept words');
  expect(spent()).toEqual([
    ...['begun work: Bo', 'busy work: Ada', 'behind work: Ada', 'begun work: Ada'],
  ]);
});

test("one member's rate limit pauses only their tasks, and only they see their account", async () => {
  const { model, ada, bo, begin, get, rested, spent } = await payingTeam();
  model.push(fail(429, { headers: { 'retry-after': '7200' } }), always(say('Fine')));
  const paused = { waiting: { reason: 'usage_limit' } };
  await begin(bo, 'met');
  await expect.poll(() => get('met')).toMatchObject(paused);
  expect(await begin(bo, 'held')).toMatchObject(paused);
  await begin(ada, 'apart');
  await rested('apart');

  const accountsOf = async ({ call }) => (await call('lazy/usage/limits', {})).accounts;
  expect(await accountsOf(ada)).toMatchObject([{ pause: null, waiting: [] }]);
  await ada.call('lazy/turns/resume', { task: 'held' });
  await rested('held');
  expect(await accountsOf(bo)).toMatchObject([{ pause: { cause: 'provider' }, waiting: ['met'] }]);
  expect(spent()).toEqual(['met work: Bo', 'apart work: Ada', 'held work: Ada']);
});
