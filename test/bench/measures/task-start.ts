import { join } from 'node:path';
import { benchProject } from '../bench-project';
import { timeToFirstInstruction } from '../clock-agent';
import { startFloorContainer } from '../floor-container';
import type { Measure } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

/** From the request to start a task in the backlog to its agent's first instruction. */
export const taskStart: Measure = {
  name: 'task-start',
  async take(run) {
    const project = await benchProject(run, { engine: await run.engine() });
    const { client } = await project.connect();
    const medians = await interleavedMedians(11, run.signal, {
      floor: (round) =>
        millisecondsOf(async () => {
          const worktree = join(project.home, `floor-${round}`);
          await project.exec('git', 'worktree', 'add', '-b', `floor-${round}`, worktree, 'main');
          const container = await startFloorContainer(run, project, worktree);
          await project.exec('docker', 'exec', container, 'node', '-e', '0');
        }),
      async measured(round) {
        const { code: task } = await client.call('lazy/tasks/create', { goal: `Round ${round}` });
        return timeToFirstInstruction(client, task, () =>
          client.call('lazy/turns/start', { task }),
        );
      },
    });
    return [{ name: 'Task start', unit: 'ms', ...medians, budget: { ratio: 1.15 } }];
  },
};
