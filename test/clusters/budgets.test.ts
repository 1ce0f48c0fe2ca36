import { expect, test } from 'vitest';
import { modelProject, untilWaiting } from '../usage/limited-project';
import { AGENTS, puppet } from './puppet';

async function spendingProject() {
  const spends = 'await_file go; while :; do ask; done';
  const { p } = await modelProject(spends, { limits: { task_tokens: 100 } });
  p.configure({ agents: AGENTS });
  return p;
}

test('a subtask that has spent its budget wakes its cluster once', async () => {
  const p = await spendingProject();
  const lead = await puppet(p, 'lead', '--type', 'cluster');
  p.release(await p.start('spender', '--parent', 'lead', '--agent', 'script'), 'go');
  await untilWaiting(p, 'spender', { reason: 'budget' });

  lead.endTurn();
  await lead.until('lead', { turnCount: 2 });
  lead.endTurn();
  await expect.poll(() => lead.get()).not.toMatchObject({ status: 'working', turnCount: 2 });
  expect(await lead.get()).toMatchObject({ status: 'blocked', turnCount: 2, problem: null });
  expect(p.prompt(lead.task, 2)).toContain('`spender` has spent its token budget');
});

test('the subtasks of a cluster that has spent its budget are shown to a person', async () => {
  const p = await spendingProject();
  const lead = await p.start('lead', '--type', 'cluster', '--agent', 'script');
  p.release(await p.start('part', '--parent', 'lead', '--agent', 'worker'), 'go');
  expect(await p.settled('part')).toMatchObject({ withCluster: true });

  p.release(lead, 'go');
  await untilWaiting(p, 'lead', { reason: 'budget' });
  expect(await p.lazy('blocked')).toMatchObject([{ code: 'part', withCluster: false }]);
});
