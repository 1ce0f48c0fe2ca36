import { join } from 'node:path';
import type { DaemonClient } from '../../../server/client/daemon-client';
import { type BenchProject, benchProject } from '../bench-project';
import { BUNDLES } from '../bench-run';
import { timeToFirstInstruction } from '../clock-agent';
import { generateStore, TASKS } from '../generated-store';
import type { Measure, Row } from '../measure';
import { residentMegabytes } from '../process-usage';
import { interleavedMedians, millisecondsOf } from '../sampling';
import { show } from '../show';

/** With the usual ones the larger store takes gigabytes. `search` measures the growth of text. */
const SHORT_TEXTS = { prompt: 'Fix it.', reply: 'Done.' };
const BUDGET = { ratio: 2 };
const CONFIG = { runner: { type: 'host' }, review: { mode: 'off' }, daemon: { auto_sync: 'off' } };

/** Everyday operations in a store of ten times the tasks, beside the same in one of the usual size. */
export const growth: Measure = {
  name: 'growth',
  async take(run) {
    const projectOf = (tasks: number) => {
      const store = generateStore(BUNDLES, join(run.folder, `${tasks}.db`), tasks, SHORT_TEXTS);
      return benchProject(run, { config: CONFIG, store });
    };
    const [usual, large] = [await projectOf(TASKS), await projectOf(TASKS * 10)];
    const rows: Row[] = [];

    async function compare<Side>(
      name: string,
      [floor, measured]: Side[],
      time: (side: Side, round: number) => Promise<number>,
    ) {
      const medians = await interleavedMedians(11, run.signal, {
        floor: (round) => time(floor, round),
        measured: (round) => time(measured, round),
      });
      rows.push({ name: `Growth, ${name}`, unit: 'ms', ...medians, budget: BUDGET });
    }

    await compare('daemon start', [usual, large], timeDaemonStart);
    const connections = [await usual.connect(), await large.connect()];
    const clients = connections.map(({ client }) => client);
    for (const command of ['list', 'status']) {
      await compare(`\`lazy ${command}\``, [usual, large], ({ exec }) =>
        millisecondsOf(() => exec(process.execPath, join(BUNDLES, 'cli.js'), command)),
      );
    }
    await compare('`show`', clients, (client) => millisecondsOf(() => show(client)));
    await compare('task start', clients, async (client, round) => {
      const task = `new-${round}`;
      await client.call('lazy/tasks/create', { code: task, goal: 'Add a note' });
      return timeToFirstInstruction(client, task, () => client.call('lazy/turns/start', { task }));
    });
    await compare('unblock', clients, (client, round) => {
      const task = `new-${round}`;
      return timeToFirstInstruction(client, task, () =>
        client.call('lazy/turns/unblock', { task, message: 'Add another' }),
      );
    });
    await compare('accept', clients, timeAccept);

    const [floor, measured] = connections.map(({ daemon }) => residentMegabytes(daemon.pid));
    return [...rows, { name: 'Growth, memory', unit: 'MB', floor, measured, budget: BUDGET }];
  },
};

async function timeDaemonStart(project: BenchProject) {
  const taken = await millisecondsOf(async () => {
    const { client } = await project.connect();
    await client.all('lazy/tasks/list', { filter: 'open' });
  });
  await project.stopDaemon();
  return taken;
}

/** Of a new task, since the earlier ones all change the same file. */
async function timeAccept(client: DaemonClient) {
  const { code: task } = await client.call('lazy/tasks/create', { goal: 'Add a note' });
  await timeToFirstInstruction(client, task, () => client.call('lazy/turns/start', { task }));
  return millisecondsOf(() => client.call('lazy/merge/accept', { task }));
}
