import { setTimeout as delay } from 'node:timers/promises';
import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { residentMegabytes } from '../process-usage';
import { median, millisecondsOf } from '../sampling';
import { viewStreams } from '../stream-viewer';

const WARM_UP_MS = 15_000;
const FLOOD_MS = 60_000;
const SAMPLES = 200;

/** The daemon's memory, and another client's wait, while a watched terminal prints without end. */
export const terminalFlood: Measure = {
  name: 'terminal-flood',
  async take(run) {
    const project = await benchProject(run, { engine: await run.engine() });
    const { client, daemon } = await project.connect();
    const { code: task } = await client.call('lazy/tasks/create', { goal: 'Print' });
    await client.call('lazy/turns/start', { task });
    await client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 120 });

    async function sample(spanMs: number) {
      const [waits, memory] = [[] as number[], [] as number[]];
      for (let round = 0; round < SAMPLES; round++) {
        waits.push(await millisecondsOf(() => client.call('lazy/tasks/get', { task })));
        memory.push(residentMegabytes(daemon.pid));
        await delay(spanMs / SAMPLES, null, { signal: run.signal });
      }
      return { wait: median(waits), slowest: waits.toSorted((a, b) => b - a)[2], memory };
    }

    const quiet = await sample(WARM_UP_MS);
    const { id } = await client.call('lazy/terminals/open', {
      task,
      size: { columns: 120, rows: 40 },
      command: ['yes', 'A line of about the length that a log has, printed without end.'],
    });
    const viewer = viewStreams(run, project, 'lazy/terminals/attach', [{ terminal: id }]);
    const early = await sample(WARM_UP_MS);
    const late = await sample(FLOOD_MS);
    const megabytes = await viewer.stop();
    if (megabytes < 50) throw new Error(`The terminal printed only ${megabytes} MB.`);
    console.error(`The terminal printed ${megabytes.toFixed(0)} MB.`);

    const [floor, measured] = [Math.max(...early.memory), Math.max(...late.memory)];
    return [
      { name: 'Terminal flood, memory', unit: 'MB', floor, measured, budget: { ratio: 1.15 } },
      {
        name: 'Terminal flood, `show`',
        unit: 'ms',
        floor: quiet.wait,
        measured: late.wait,
        budget: { ratio: 2 },
      },
      {
        name: 'Terminal flood, `show` p99',
        unit: 'ms',
        floor: quiet.slowest,
        measured: late.slowest,
        budget: { ratio: 5 },
      },
    ];
  },
};
