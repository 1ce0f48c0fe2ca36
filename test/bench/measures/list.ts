import { join } from 'node:path';
import { benchProject } from '../bench-project';
import { BUNDLES } from '../bench-run';
import { OPEN_TASKS } from '../generated-store';
import type { Measure } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

/** The whole `lazy list` process, with the daemon running. */
export const list: Measure = {
  name: 'list',
  async take(run) {
    const { exec } = await benchProject(run);
    const lazyList = () => exec(process.execPath, join(BUNDLES, 'cli.js'), 'list');

    const listed = (await lazyList()).match(/^past-\d+/gm)?.length;
    if (listed !== OPEN_TASKS) throw new Error(`It listed ${listed} tasks, not ${OPEN_TASKS}.`);

    const medians = await interleavedMedians(31, run.signal, {
      floor: () => millisecondsOf(() => exec(process.execPath, '-e', '0')),
      measured: () => millisecondsOf(lazyList),
    });
    return [{ name: '`lazy list`', unit: 'ms', ...medians, budget: { ratio: 2.5 } }];
  },
};
