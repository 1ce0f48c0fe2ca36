import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

/** From a client finding no daemon to its having the open tasks. */
export const daemonStart: Measure = {
  name: 'daemon-start',
  async take(run) {
    const project = await benchProject(run, { engine: await run.engine() });
    const medians = await interleavedMedians(15, run.signal, {
      floor: () => millisecondsOf(() => project.exec(process.execPath, '-e', '0')),
      async measured() {
        project.noteEngineUse();
        const taken = await millisecondsOf(async () => {
          const { client } = await project.connect();
          await client.all('lazy/tasks/list', { filter: 'open' });
        });
        await project.stopDaemon();
        return taken;
      },
    });
    return [{ name: 'Daemon start', unit: 'ms', ...medians, budget: { ratio: 8 } }];
  },
};
