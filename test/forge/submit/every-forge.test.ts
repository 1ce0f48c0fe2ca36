import { expect, test } from 'vitest';
import { describeForge } from '../../support/forges/describe-forge';
import { TEST_FORGES } from '../../support/forges/start';
import { submitStage } from './stage';

for (const kind of TEST_FORGES) {
  describeForge(kind, `on ${kind}`, () => {
    const { p, requestsOf, requestOf, refresh, turn, tipOf, colleague, reaches } =
      submitStage(kind);

    test('two clients open one request, which is kept current around what people wrote', async () => {
      const { head } = await p.work('one');
      const submit = () => p.lazy('submit', 'one', '--yes', '--title', 'My title');
      const both = await Promise.all([submit(), submit()]);
      const [request, ...others] = await requestsOf('one');
      expect(others).toEqual([]);
      expect(request).toMatchObject({ title: 'My title', base: 'main', head, isDraft: false });
      expect(request!.body).toMatch(/^- \[ \] Tested\n\n<!-- lazy:start[^]*Do one[^]*Did turn 1/);
      const { url, number, body } = request!;
      expect(both).toMatchObject([{ status: 'submitted', url }, { url }]);
      expect(both.map(({ outcome }) => outcome).sort()).toEqual(['opened', 'updated']);

      await p.origin.editBody(number, `Mine.\r\n${body.replaceAll('\n', '\r\n')}\r\nAnd mine.`);
      const theirs = colleague('lazy/one');
      const suggestion = theirs.commit({ suggested: 'yes\n' });
      theirs.git('push', '--quiet');
      const task = await turn('one');
      expect(task).toMatchObject({ status: 'submitted', pullRequest: { problem: null } });
      expect(tipOf('lazy/one')).toBe(task.head);
      expect(p.git('rev-list', task.head)).toContain(suggestion);
      const after = await requestOf('one');
      expect(after.body).toMatch(/^Mine\.\r?\n- \[ \] Tested[^]*Did turn 2[^]*-->\r?\nAnd mine\.$/);
      expect(after.body).not.toContain('Did turn 1');
      expect(after.writtenByOwner).toBe(0);
    });

    test('a stack is retargeted, closed and submitted again', async () => {
      await p.work('parent');
      await p.work('child', '--parent', 'parent');
      expect(await p.refusal('submit', 'child', '--yes', '--title', 'Kept')).toMatchObject({
        code: 'parent_not_submitted',
        remedy: { command: 'lazy submit parent' },
      });
      await p.lazy('submit', 'parent', '--yes', '--draft');
      expect(await requestOf('parent')).toMatchObject({ isDraft: true });
      await p.lazy('submit', 'child', '--yes');
      expect(await requestOf('child')).toMatchObject({ base: 'lazy/parent', title: 'Kept' });

      await p.lazy('reparent', 'child', 'main');
      const { head } = await refresh('child');
      await reaches('child', { base: 'main', head });
      expect(p.git('diff', '--name-only', `main...${head}`)).toBe('child');

      await p.lazy('close', 'child', '--yes', '--reason', 'Not now.');
      await reaches('child', { state: 'closed' });
      await expect
        .poll(() => p.lazy('show', 'child'), { interval: 500 })
        .toMatchObject({ pullRequest: { state: 'closed' } });
      const { worktree, status } = await p.lazy('reopen', 'child');
      expect(status).toBe('blocked');
      p.box.gitIn(worktree)('commit', '--amend', '--quiet', '--message', 'Rewritten');
      await p.lazy('submit', 'child', '--yes');
      expect(await requestsOf('child')).toMatchObject([{ state: 'closed' }, { state: 'open' }]);
      expect(tipOf('lazy/child')).toBe(p.git('rev-parse', 'lazy/child'));
    });

    test('a subtask follows its parent that is merged and deleted on the forge', async () => {
      await p.work('lower');
      await p.work('upper', '--parent', 'lower');
      const { pullRequest } = await p.lazy('submit', 'lower', '--yes');
      await p.lazy('submit', 'upper', '--yes', '--title', 'Upper half');
      await p.origin.merge(pullRequest.number);
      p.git('push', '--quiet', p.origin.colleagueUrl, ':lazy/lower');
      await refresh('upper');
      expect(await refresh('lower')).toMatchObject({ status: 'complete' });

      const settled = { status: 'submitted', pullRequest: { base: 'main', problem: null } };
      await expect
        .poll(() => refresh('upper'), { interval: 500 })
        .toMatchObject({ ...settled, target: 'main' });
      const { head } = await refresh('upper');
      await reaches('upper', { state: 'open', base: 'main', title: 'Upper half', head });
      expect(p.git('diff', '--name-only', `${tipOf('main')}...${head}`)).toBe('upper');
    });
  });
}
