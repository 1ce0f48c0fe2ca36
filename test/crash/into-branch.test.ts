import { expect, test } from 'vitest';
import { andInRecovery, expectToSurviveEach, MANY_TRIALS, smallSite, trial } from './trial';

test(
  'an accept into a checked-out branch survives a death at every step',
  MANY_TRIALS,
  async () => {
    const site = await smallSite({ into: 'main', hasRelatives: false });
    const [events] = (await trial(site, [])).lives;
    expect(events).toEqual(
      expect.arrayContaining([
        'during git update-ref #1',
        'after rename index #1',
        'after git push #1',
      ]),
    );
    await expectToSurviveEach(site, events, andInRecovery);
  },
);
