import { expect, test } from 'vitest';
import { describeForge } from '../../support/forges/describe-forge';
import { TEST_FORGES } from '../../support/forges/start';
import { suiteSite } from './site';

for (const kind of TEST_FORGES) {
  describeForge(kind, `a merge on ${kind}`, () => {
    const p = suiteSite(kind);

    async function expectOneMerge(code: string) {
      const task = await p.followedThrough(code);
      expect(task).toMatchObject({ problem: null, pullRequest: { state: 'merged' } });
      expect(await p.mergesOf(task)).toEqual([task.landed]);
      expect(p.git('rev-parse', 'main')).toBe(task.landed);
      expect(p.git('status', '--porcelain')).toBe('');
    }

    test.each([
      ["between the forge's merge and lazy's record", 'after', 'hold_reply', 1],
      ['before the call has arrived', 'before', 'hold_call', 0],
    ] as const)('a kill %s ends in complete, with one merge', async (_, code, fate, merges) => {
      const task = await p.submitted(code);
      const caught = p.relay.catchMerge(fate);
      const cutShort = p.call('merge/accept', code).catch((error: unknown) => error);
      await caught;
      expect((await p.show(code)).status).toBe('merging');
      expect(await p.mergesOf(task)).toHaveLength(merges);

      await p.killAndRestart();
      expect(await cutShort).toBeInstanceOf(Error);
      await expectOneMerge(code);
    });

    test('of two accepts at once, one merges and the other is refused', async () => {
      await p.submitted('twice');
      const both = await Promise.allSettled([1, 2].map(() => p.call('merge/accept', 'twice')));
      expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
      await expectOneMerge('twice');
    });

    test.each(['squash', 'merge', 'rebase'] as const)(
      "someone's %s completes the task, which can be traced, reverted and reopened",
      async (method) => {
        await p.worked(method, undefined, 'A twofold turn.');
        const { pullRequest } = await p.submit(method);
        await p.colleaguePushes('main', { [`beside-${method}`]: 'theirs\n' });
        await p.origin.merge(pullRequest.number, method);

        expect((await p.call('forge/refresh', method)).status).toBe('complete');
        expect(p.git('rev-parse', 'main')).toBe(await p.onForge('rev-parse', 'origin/main'));
        expect(await p.changed(method)).toEqual([`${method}-1`, `${method}-2`]);
        expect(JSON.stringify(await p.show(method))).toContain(`by ${p.origin.login('colleague')}`);
        expect(await p.text('why', `${method}-1:1`)).toContain(`Do ${method}`);

        await p.call('tasks/revert', method, { reopen: true });
        expect(p.files('main').filter((name) => name.includes(method))).toEqual([
          `beside-${method}`,
        ]);
        expect(await p.changed(method)).toEqual([`${method}-1`, `${method}-2`]);
      },
    );
  });
}
