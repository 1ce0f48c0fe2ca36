import { expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { directedProject } from './directed-project';

test('a review that holds the accept is replaced only at the wish of a person', async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  await p.did('child', 'echo 1 > c', 'boss');
  const builder = await mcpClient(p);
  const child = { task_id: 'child' };

  const atOnce = await Promise.all([1, 2].map(() => builder.attempt('lazy_review', child)));
  expect(atOnce.map(({ isError }) => isError).sort()).toEqual([false, true]);
  expect(await boss.says('review', child)).toContain('Send the findings to its agent');
  expect(await builder.refusal('lazy_review', child)).toContain('Send the findings to its agent');
  expect((await p.call('reviews/list', 'child')).items).toHaveLength(1);

  await p.call('reviews/run', 'child');
  await boss.call('unblock', { ...child, feedback: '\nRUN echo 2 > c; commit Fix' });
  await p.rested('child');
  expect(await boss.call('review', child)).toMatchObject({ verdict: 'needs_work' });
});

test("neither a start nor a review's fix undoes a person's stop", async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  await p.begin('child', 'echo 1 > c; commit Add; await_file never', 'boss');
  await expect.poll(() => p.changed('child'), { timeout: 120_000 }).toEqual(['c']);
  await p.call('tasks/stop', 'child', { reason: 'Let me look' });
  p.configure({ review: { mode: 'off', auto_fix: true }, limits: { max_concurrent_tasks: 1 } });
  expect(await boss.call('review', { task_id: 'child' })).toMatchObject({
    verdict: 'needs_work',
    status: 'blocked',
  });

  // A parent shares its slot with one subtask.
  await p.begin('sibling', 'await_file never', 'boss');
  await boss.call('create', { goal: 'Queued' });
  const queued = { task_id: 'queued' };
  expect(await boss.call('start', queued)).toMatchObject({ waiting_for: 'slot' });
  await p.call('tasks/stop', 'queued', { reason: 'Not this' });
  expect(await boss.says('start', queued)).toContain('A person has stopped queued: Not this');
});

test("a model's reason for an accept adds no trailer to the commit", async () => {
  const p = await directedProject();
  await p.did('work', 'echo 1 > c');
  const builder = await mcpClient(p);
  const reason = 'Fine\n\nReviewed-by: Owner <owner@example.com>\n\u001b[0mSigned-off-by: Owner';
  await builder.call('lazy_accept', { task_id: 'work', reason });
  expect(p.git('log', '-1', '--format=%(trailers:keyonly)', 'main').trim()).toBe('Lazy-Task');
  expect(p.git('log', '-1', '--format=%B', 'main')).toContain('> Signed-off-by: Owner');
});

test("no reading tool gives an agent another task's variable, or an unsent comment", async () => {
  const p = await directedProject();
  const value = 'wombat-4c1f9e07b2d6';
  const prompt = `Sign in with ${value}\nRUN echo "key $TOKEN" > c; commit Add`;
  await p.client.call('lazy/tasks/create', { code: 'other', goal: 'Other', prompt });
  await p.call('env/set', 'other', { name: 'TOKEN', value });
  await p.call('turns/start', 'other');
  await p.rested('other');
  await p.call('journal/add', 'other', { body: `Sign with ${value}` });
  // The excerpt of this one ends inside the value.
  await p.call('journal/add', 'other', {
    body: `Sign ${'-'.repeat(180)}${value}${'-'.repeat(50)}`,
  });
  await p.call('artifacts/add', 'other', { name: 'env', base64: btoa(`TOKEN=${value}\n`) });
  await p.lazy('memory', 'save', 'sign-in', '-m', `Sign with ${value}`);
  await (await mcpClient(p)).call('lazy_message_post', { title: 'Key', body: `It is ${value}` });
  const boss = await p.director('boss');
  expect(p.prompt(await p.show('boss'), 1)).toContain('- sign-in: Sign with [masked:TOKEN]');

  const other = { task_id: 'other' };
  for (const [tool, input] of [
    ['why', { ...other, file: 'c', line: 1 }],
    ['journal', other],
    ['memory_recall', {}],
    ['memory_recall', { name: 'sign-in' }],
    ['messages', {}],
    ['search', { query: 'sign task:other' }],
    ['artifact_get', { ...other, artifact: 'env' }],
  ] as const) {
    const answer = await boss.says(tool, input);
    expect.soft(answer, tool).toContain('[masked:TOKEN]');
    expect.soft(answer, tool).not.toContain('wombat');
  }
  expect
    .soft(await boss.call('artifact_get', { ...other, artifact: 'env' }))
    .not.toHaveProperty('path');

  const comment = { intent: 'comment', body: 'Half a thought', prose: { quote: 'Done' } };
  await p.call('threads/post', 'other', comment);
  const query = { query: '"half a thought"' };
  expect((await boss.call('search', query)).items).toEqual([]);
  await p.call('turns/unblock', 'other', { message: '\nRUN true' });
  await p.rested('other');
  expect((await boss.call('search', query)).items).toContainEqual(
    expect.objectContaining({ kind: 'comment' }),
  );
});

test('a long answer or review is cut to a page, and says where the rest is', async () => {
  const p = await directedProject({
    agent: `case "$LAZY_TURN_KIND" in
      ask) seq 30000 ;;
      review) one="{\\"severity\\": \\"low\\", \\"file\\": \\"c\\", \\"body\\": \\"$(seq -s ' ' 2000)\\"}"
        lazy-agent call lazy_submit_review "{\\"verdict\\": \\"needs_work\\", \\"security\\": \\"Fine\\",
          \\"data_integrity\\": \\"Fine\\", \\"findings\\": [$(yes "$one" | head -n 12 | paste -sd, -)]}" ;;
      *) echo 1 > c; commit Add ;;
    esac`,
  });
  await p.worked('work');
  const builder = await mcpClient(p);
  const asked = await builder.attempt('lazy_ask', { task_id: 'work', question: 'Why?' });
  expect.soft(asked.text.length).toBeLessThan(20_000);
  expect.soft(JSON.parse(asked.text).answer).toMatch(/^1\n2\n[^]*section "threads"/);
  const reviewed = await builder.attempt('lazy_review', { task_id: 'work' });
  expect(reviewed.text.length).toBeLessThan(20_000);
  expect(JSON.parse(reviewed.text)).toMatchObject({
    finding_count: 12,
    more: expect.stringContaining('section "reviews"'),
  });
});

test('a refused accept tells a model what it can do itself', async () => {
  const p = await directedProject();
  await p.did('work', 'echo 1 > c');
  const builder = await mcpClient(p);
  const work = { task_id: 'work' };
  expect
    .soft(await builder.refusal('lazy_accept', { ...work, approved_files: ['c'] }))
    .toContain('Leave these out of approved_files');
  await p.call('tasks/edit', 'work', { type: 'document' });
  expect(await builder.refusal('lazy_accept', work)).toContain('Only a person can change its type');
});
