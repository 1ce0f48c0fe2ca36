import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { CPU_TICK_MS, cpuMilliseconds, residentMegabytes } from '../process-usage';

/** V8 collects the garbage of a process's start in its first idle seconds. */
const SETTLING_MS = 20_000;
const WATCH_MS = 10_000;

/** A daemon that has listed the open tasks and has a client, beside a Node that does nothing. */
export const daemonIdle: Measure = {
  name: 'daemon-idle',
  async take(run) {
    const project = await benchProject(run, { engine: await run.engine() });
    project.noteEngineUse();
    const { client, daemon } = await project.connect();
    await client.all('lazy/tasks/list', { filter: 'open' });
    const idleNode = spawn(process.execPath, ['-e', 'process.stdin.resume()'], {
      env: project.env,
    });
    run.afterMeasure(() => idleNode.kill());
    const ofBoth = (read: (pid: number) => number) => ({
      floor: read(idleNode.pid!),
      measured: read(daemon.pid),
    });

    await delay(SETTLING_MS, null, { signal: run.signal });
    const before = ofBoth(cpuMilliseconds);
    await delay(WATCH_MS, null, { signal: run.signal });
    const after = ofBoth(cpuMilliseconds);

    return [
      { name: 'Idle memory', unit: 'MB', ...ofBoth(residentMegabytes), budget: { amount: 120 } },
      {
        name: `Idle CPU in ${WATCH_MS / 1000} s`,
        unit: 'ms',
        floor: after.floor - before.floor,
        measured: after.measured - before.measured,
        // The budget is none, and any use at all can tip the counter over by one tick.
        budget: { amount: CPU_TICK_MS },
      },
    ];
  },
};
