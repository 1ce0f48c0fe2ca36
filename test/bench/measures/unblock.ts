import { join } from 'node:path';
import { benchProject } from '../bench-project';
import type { BenchRun } from '../bench-run';
import { timeToFirstInstruction } from '../clock-agent';
import { startFloorContainer } from '../floor-container';
import type { Measure, Row } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

/** From the request to the agent's first instruction, with the task's container running. */
export const unblock: Measure = {
  name: 'unblock',
  take: (run) => timeUnblock(run, 'Unblock', {}),
};

/** The set-up has run, so what this adds is finding that its inputs have not changed. */
export const unblockWithSetup: Measure = {
  name: 'unblock-with-setup',
  take: (run) =>
    timeUnblock(run, 'Unblock, with set-up', {
      automation: { setup: 'true', setup_inputs: ['package.json', 'package-lock.json'] },
    }),
};

async function timeUnblock(run: BenchRun, name: string, config: object): Promise<Row[]> {
  const project = await benchProject(run, { engine: await run.engine(), config });
  const container = await startFloorContainer(run, project, join(project.home, 'project'));
  const { client } = await project.connect();
  const { code: task } = await client.call('lazy/tasks/create', { goal: 'Take feedback' });
  await client.call('lazy/turns/start', { task });
  await client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 120 });

  const medians = await interleavedMedians(21, run.signal, {
    floor: () => millisecondsOf(() => project.exec('docker', 'exec', container, 'true')),
    measured: (round) =>
      timeToFirstInstruction(client, task, () =>
        client.call('lazy/turns/unblock', { task, message: `Feedback ${round}` }),
      ),
  });
  return [{ name, unit: 'ms', ...medians, budget: { ratio: 1 } }];
}
