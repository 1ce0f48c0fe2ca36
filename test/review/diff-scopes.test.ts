import { createConnection } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { DaemonClient } from '../../server/client/daemon-client';
import { project } from '../support/project';
import { writeFiles } from '../support/sandbox';

const task = 't';
const EDITS_A_THEN_B = `case $turn in 1) f=a;; *) f=b;; esac; echo "turn $turn" >> $f; commit "Edit $f"; echo Done.`;

async function paths(client: DaemonClient, scope: object) {
  return (await client.all('lazy/diff/files', { task, ...scope })).map(({ path }) => path);
}

async function unblock(client: DaemonClient) {
  await client.call('lazy/turns/unblock', { task, message: 'Go on' });
  await client.call('lazy/tasks/wait', { tasks: [task] });
}

it('shows only the later turn since a review, though a sync brought in another change', async () => {
  const p = project({ agent: EDITS_A_THEN_B });
  const { head } = await p.work(task);
  const client = await p.connect();
  const first = await p.run(['diff', task, '--since-review', '--name-only', '--mark-reviewed']);
  expect(first.stdout).toBe('a\n');
  expect(first.stderr).toContain('You have not reviewed t before');

  p.commit({ upstream: 'u\n' });
  await p.lazy('sync', task);
  expect(await client.call('lazy/diff/files', { task, sinceReview: true })).toMatchObject({
    items: [],
    reviewed: { head },
  });
  await unblock(client);
  expect(await p.text('diff', task, '--since-review', '--name-only')).toBe('b\n');

  // The same from a review that the sync came after.
  await client.call('lazy/diff/mark', { task, head });
  expect(await paths(client, { sinceReview: true })).toEqual(['b']);
  expect((await p.text('diff', task, '--since-review')).match(/^[+-].*/gm)).toEqual([
    '--- a/b',
    '+++ b/b',
    '+turn 2',
  ]);
  expect(await paths(client, {})).toEqual(['a', 'b']);
});

it('takes an unblock as the end of its own sender’s review, even after a restart', async () => {
  const p = project({ agent: EDITS_A_THEN_B });
  const { head } = await p.work(task);
  await unblock(await p.connect());
  await p.killDaemon();
  const client = await p.connect();
  expect(await client.call('lazy/diff/files', { task, sinceReview: true })).toMatchObject({
    items: [{ path: 'b' }],
    reviewed: { head },
  });

  const builder = new DaemonClient(createConnection(p.layout().socket));
  onTestFinished(() => builder.close());
  await builder.initialize('builder');
  expect(await paths(builder, { sinceReview: true })).toEqual(['a', 'b']);
  await builder.call('lazy/diff/mark', { task });
  expect(await paths(builder, { sinceReview: true })).toEqual([]);
  expect(await paths(client, { sinceReview: true })).toEqual(['b']);
});

it('names a conflict since the review even when its resolution left no difference', async () => {
  const agent = `printf 'mine\\0' > a; commit Edit; echo Done.`;
  const p = project({ agent, repository: { files: { a: 'base\0' } } });
  const git = p.box.gitIn((await p.work(task)).worktree);
  await (await p.connect()).call('lazy/diff/mark', { task });
  p.commit({ a: 'theirs\0' });
  git('merge', '--quiet', '--no-edit', '--strategy', 'ours', 'main');

  expect(await p.lazy('diff', task, '--since-review')).toMatchObject({
    files: [],
    conflicts: ['a'],
  });
  expect((await p.run(['diff', task, '--since-review'])).stderr).toContain(
    'a conflicted with a sync',
  );
});

it('shows one turn or commit, and holds a range still while the branch moves', async () => {
  const p = project({ agent: EDITS_A_THEN_B });
  const { head, worktree } = await p.work(task);
  const client = await p.connect();
  const { from, to } = await client.call('lazy/diff/files', { task });
  await unblock(client);
  expect(await paths(client, { turn: 2 })).toEqual(['b']);
  expect(await paths(client, { range: { from, to } })).toEqual(['a']);
  expect(await p.text('diff', task, '--name-only', '--commit', head.slice(0, 8))).toBe('a\n');

  const refused = (scope: object) => expect(paths(client, scope)).rejects;
  for (const commit of [from, p.commit({ upstream: 'u\n' }), 'abcdef12']) {
    await refused({ commit }).toMatchObject({ code: 'commit_not_found' });
  }
  await refused({ turn: 1, sinceReview: true }).toMatchObject({ code: 'invalid_params' });
  await refused({ range: { from, to: '1'.repeat(40) } }).toMatchObject({ code: 'range_not_found' });

  // A prepared list must not hide a person's own commit, or their taking a reviewed one back.
  const git = p.box.gitIn(worktree);
  writeFiles(worktree, { c: 'c\n' });
  git('add', 'c');
  git('commit', '--quiet', '--message', 'By hand');
  expect(await paths(client, {})).toEqual(['a', 'b', 'c']);
  await client.call('lazy/diff/mark', { task });
  git('reset', '--quiet', '--hard', 'HEAD^');
  expect(await paths(client, {})).toEqual(['a', 'b']);
  expect(await paths(client, { sinceReview: true })).toEqual(['c']);
  git('update-ref', '-d', 'ORIG_HEAD');
  git('reflog', 'expire', '--expire=now', '--all');
  p.git('prune');
  await refused({ sinceReview: true }).toMatchObject({ code: 'review_mark_lost' });
});

it("narrows the list and the patch to a region of the agent's report", async () => {
  const group = { id: 'core', title: 'Core', summary: 'The core.', tier: 'core' };
  const report = {
    sections: [{ kind: 'what_was_done', body: 'Moved b.' }],
    presentation: { groups: [{ ...group, items: [{ kind: 'file', file: 'src' }] }] },
  };
  const agent = `rm a; ln -s z a; mkdir src; mv b src/b; echo new > src/c; echo z > z; commit Work
    lazy-agent call lazy_report '${JSON.stringify(report)}'`;
  const p = project({ agent });
  await p.work(task);
  const client = await p.connect();
  expect(await paths(client, { region: 'core' })).toEqual(['src/b', 'src/c']);
  expect(await paths(client, { region: 'other-changes', turn: 1 })).toEqual(['a', 'z']);
  await expect(paths(client, { region: 'none' })).rejects.toMatchObject({
    code: 'region_not_found',
  });

  writeFiles(p.box.folder, { patch: await p.text('diff', task, '--region', 'core') });
  p.git('apply', '--index', `${p.box.folder}/patch`);
  expect(p.git('status', '--porcelain')).toBe('R  b -> src/b\nA  src/c');
});
