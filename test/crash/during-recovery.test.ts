import { expect, test } from 'vitest';
import { expectToSurviveEach, isCommit, MANY_TRIALS, smallSite, trial } from './trial';

/** The files are written, and neither the index nor the branch has followed. */
const HALF_UPDATED = 'after git read-tree #3';
const ATTEMPT_COUNTED = 'after commit: update accepts #1';

test(
  'the repair of a half-updated checkout survives a death at every step',
  MANY_TRIALS,
  async () => {
    const site = await smallSite({ into: 'main', hasRelatives: false });
    const [, recovery] = (await trial(site, [HALF_UPDATED])).lives;
    // From there on it is an accept like any other.
    const repair = recovery.slice(0, recovery.indexOf('after rm index.lock #1') + 1);
    expect(repair).toContain('after rm lazy-writing-* #1');
    await expectToSurviveEach(site, repair, (event) => [HALF_UPDATED, event]);
  },
);

test('three attempts that kill the daemon hand the task back, unless it has landed', async () => {
  const site = await smallSite({ into: 'main', hasRelatives: false });
  const deaths = (count: number) => Array<string>(count).fill(ATTEMPT_COUNTED);
  expect((await trial(site, [HALF_UPDATED, ...deaths(2)])).outcome).toBe('landed');

  expect((await trial(site, [HALF_UPDATED, ...deaths(3)])).outcome).toBe('handed back');
  const [{ problem }] = site.query('SELECT problem FROM messages');
  expect(JSON.parse(problem as string)).toMatchObject({
    code: 'accept_gave_up',
    remedy: { command: 'lazy accept t' },
  });

  expect((await trial(site, ['after git update-ref #1', ...deaths(4)])).outcome).toBe('landed');
});

test(
  'moving, syncing and starting other tasks survives a death at every commit',
  MANY_TRIALS,
  async () => {
    const site = await smallSite({ into: 'main', hasRelatives: true });
    const [events] = (await trial(site, [])).lives;
    const afterLanding = events.slice(events.indexOf('after rm index.lock #1')).filter(isCommit);
    expect(afterLanding.join()).toMatch(/follow_through_steps/);
    await expectToSurviveEach(site, afterLanding, (event) => [event]);
  },
);
