import { setTimeout as delay } from 'node:timers/promises';
import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { residentMegabytes } from '../process-usage';
import { millisecondsOf } from '../sampling';
import { show } from '../show';
import { viewStreams } from '../stream-viewer';

const AGENTS = 20;
const SAMPLES = 1000;
const PAUSE_MS = 30;
const SETTLING_MS = 10_000;

/** A kilobyte twenty times a second, which is some fifty times what a model writes. */
const AGENT = `
  process.stdin.resume();
  const line = 'The agent goes on about its work. '.repeat(30);
  setInterval(() => console.log(line), 50);
`;
const LEAST_MEGABYTES = (AGENTS * SAMPLES * PAUSE_MS) / 50 / 1000;

/** The wait for a task's details, and the daemon's memory, while watched agents print. */
export const busyAgents: Measure = {
  name: 'busy-agents',
  async take(run) {
    const project = await benchProject(run, {
      engine: await run.engine(),
      config: { agents: { clock: { harness: 'command', command: ['node', '-e', AGENT] } } },
    });
    const { client, daemon } = await project.connect();

    async function sample() {
      const waits: number[] = [];
      let memory = 0;
      await delay(SETTLING_MS, null, { signal: run.signal });
      for (let round = 0; round < SAMPLES; round++) {
        waits.push(await millisecondsOf(() => show(client)));
        if (round % 50 === 0) memory = Math.max(memory, residentMegabytes(daemon.pid));
        await delay(PAUSE_MS, null, { signal: run.signal });
      }
      return { p99: waits.toSorted((a, b) => b - a)[SAMPLES / 100], memory };
    }

    const idle = await sample();
    const tasks: string[] = [];
    for (let agent = 0; agent < AGENTS; agent++) {
      const { code } = await client.call('lazy/tasks/create', { goal: `Print ${agent}` });
      await client.call('lazy/turns/start', { task: code });
      tasks.push(code);
    }
    const calls = tasks.map((task) => ({ task }));
    const viewer = viewStreams(run, project, 'lazy/turns/watch', calls);
    const busy = await sample();

    const megabytes = await viewer.stop();
    const { length } = await client.all('lazy/tasks/list', { filter: 'active' });
    if (length < AGENTS || megabytes < LEAST_MEGABYTES) {
      throw new Error(`${length} agents printed ${megabytes} MB.`);
    }
    console.error(`The agents printed ${megabytes.toFixed(0)} MB.`);
    return [
      {
        name: `${AGENTS} agents, \`show\` p99`,
        unit: 'ms',
        floor: idle.p99,
        measured: busy.p99,
        budget: { ratio: 5 },
      },
      {
        name: `${AGENTS} agents, memory`,
        unit: 'MB',
        floor: idle.memory,
        measured: busy.memory,
        budget: { amount: 300 },
      },
    ];
  },
};
