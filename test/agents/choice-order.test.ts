import { expect, test } from 'vitest';
import { project, shellAgent } from '../support/project';

test("a task gets the agent that it names, its parent's, its type's or the project's", async () => {
  const agent = shellAgent('echo Done.');
  const p = project({
    config: { agent: { by_type: { fix: 'fixer' } }, agents: { fixer: agent, deep: agent } },
  });
  const create = (code: string, ...more: string[]) =>
    p.lazy('create', '--code', code, '--goal', code, ...more);
  const chosen = ({ agent, model }) => `${agent} ${model}`;
  const started = async (code: string, ...more: string[]) => {
    await p.lazy('start', code, ...more);
    return chosen(await p.settled(code));
  };
  const under = ['--parent', 'top', '--type', 'fix'];

  await create('top');
  await create('early', ...under);
  await create('own', ...under, '--model', 'small');
  expect(await started('top', '--agent', 'deep', '--model', 'big')).toBe('deep big');
  expect(await started('early')).toBe('deep big');
  expect(chosen(await create('late', ...under))).toBe('deep big');
  expect(chosen(await create('small', ...under, '--model', 'small'))).toBe('deep small');
  expect(chosen(await create('named', ...under, '--agent', 'script'))).toBe('script null');
  expect(chosen(await p.work('typed', '--type', 'fix'))).toBe('fixer null');

  await create('kept', '--model', 'big');
  expect(await started('kept', '--agent', 'script')).toBe('script big');
  await create('unassigned', '--model', 'big');
  expect(await started('unassigned', '--agent', 'deep')).toBe('deep big');
  expect(await started('own', '--agent', 'fixer')).toBe('fixer small');
  await create('dropped', '--agent', 'script', '--model', 'big');
  expect(await started('dropped', '--agent', 'deep')).toBe('deep null');
});

test('doctor asks for no credential that nothing uses, and warns of one that is lent', async () => {
  const p = project();
  const troubles = async () =>
    (await (await p.connect()).call('lazy/system/doctor', { depth: 'quick' })).checks
      .filter(({ name, state }) => state !== 'ok' && name !== 'runner')
      .map(({ detail }) => detail);
  expect(await troubles()).toEqual([]);

  p.configure({ agents: { 'claude-code': { endpoint: 'http://127.0.0.1:1' } } });
  expect(await troubles()).toContainEqual(expect.stringContaining('gets your "anthropic"'));
});

test('lists and details say whose agent can pair and chat', async () => {
  const p = project();
  await p.lazy('create', '--code', 'plain', '--goal', 'Plain');
  await p.lazy('create', '--code', 'talker', '--goal', 'Talker', '--agent', 'cursor');
  const { items } = await (await p.connect()).call('lazy/tasks/list', {});
  expect(items.map(({ isInteractive }) => isInteractive)).toEqual([false, true]);
  expect((await p.lazy('show', 'talker')).isInteractive).toBe(true);
});
