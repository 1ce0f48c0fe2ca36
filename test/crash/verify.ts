import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DaemonClient } from '../../server/client/daemon-client';
import { type CrashSite, OWN_FILES } from './crash-site';

export type Outcome = 'landed' | 'never stored' | 'handed back';

/** Throws unless all is as it must be once a daemon has finished recovering. */
export async function verify(site: CrashSite, client: DaemonClient): Promise<Outcome> {
  const { git, target, before } = site;
  const task = await client.call('lazy/tasks/get', { task: 't' });
  const commits = git('rev-list', `${before.tip}..${target}`).split('\n').filter(Boolean);
  assert.ok(commits.length <= 1, `The work landed ${commits.length} times.`);
  const [commit] = commits;
  assert.equal(task.status, commit === undefined ? 'blocked' : 'complete');
  assert.equal(task.landed, commit ?? null);

  verifyCheckout(site);
  git('fsck', '--full', '--no-dangling');
  assert.deepEqual(site.query('PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);
  assert.deepEqual(site.query('PRAGMA foreign_key_check'), []);

  if (commit !== undefined) {
    assert.equal(git('rev-parse', `${commit}^{tree}`), before.tree);
    await verifyFollowThrough(site, client, task, commit);
    return 'landed';
  }
  assert.equal(git('rev-parse', 'lazy/t'), before.head);
  assert.equal(site.gitIn(site.layout.worktree('t'))('status', '--porcelain'), '');
  assert.equal(git('tag'), '');
  if (site.query('SELECT id FROM accepts').length === 0) return 'never stored';
  const told = site.query("SELECT id FROM messages WHERE subject LIKE 'accept:%'");
  assert.notDeepEqual(told, [], 'The task was handed back without a message.');
  return 'handed back';
}

function verifyCheckout({ checkout, before, gitIn }: CrashSite) {
  const git = gitIn(checkout);
  assert.equal(git('--no-optional-locks', 'status', '--porcelain'), before.status);
  for (const [name, content] of Object.entries(OWN_FILES)) {
    assert.equal(readFileSync(join(checkout, name), 'utf8'), content);
  }
  const leftovers = readdirSync(git('rev-parse', '--absolute-git-dir')).filter((name) =>
    /^(index\.lock$|lazy-(index|writing|undo))/.test(name),
  );
  assert.deepEqual(leftovers, []);
}

async function verifyFollowThrough(
  site: CrashSite,
  client: DaemonClient,
  task: { id: string },
  commit: string,
) {
  const { git, scenario, before, layout } = site;
  assert.deepEqual(await client.call('lazy/followThrough/list', {}), { steps: [] });
  assert.deepEqual(site.query('SELECT title, problem FROM messages WHERE resolved_at IS NULL'), []);
  assert.equal(git('tag', '--points-at', commit), `lazy-accept/t-${commit.slice(0, 7)}`);
  assert.equal(git('rev-parse', `refs/lazy/tasks/${task.id}/head`), before.head);
  assert.equal(existsSync(layout.worktree('t')), false);
  assert.equal(git('branch', '--list', 'lazy/t'), '');

  if (scenario.into === 'main') {
    assert.equal(site.gitIn(site.remote)('rev-parse', 'main'), commit);
  } else {
    assert.equal((await client.call('lazy/notes/list', { task: 'parent' })).items.length, 1);
    assert.equal(site.gitIn(site.remote)('branch', '--list', 'lazy/*'), '');
  }

  for (const code of scenario.hasRelatives ? ['child', 'sibling', 'next'] : []) {
    const { status, target, base, problem } = await client.call('lazy/tasks/get', { task: code });
    const expected = { code, status: 'blocked', target: site.target, base: commit, problem: null };
    assert.deepEqual({ code, status, target, base, problem }, expected);
    assert.equal(git('diff', '--name-only', commit, `lazy/${code}`), code);
    assert.equal(site.gitIn(layout.worktree(code))('status', '--porcelain'), '');
  }
}
