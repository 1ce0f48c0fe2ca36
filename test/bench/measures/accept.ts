import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DaemonClient } from '../../../server/client/daemon-client';
import { benchProject } from '../bench-project';
import type { BenchRun } from '../bench-run';
import type { Measure, Row } from '../measure';
import { cpuMilliseconds } from '../process-usage';
import { interleavedMedians, millisecondsOf } from '../sampling';

const ROUNDS = 21;
const QUIET_MS = 200;
const FILES = [0, 1, 2].map((number) => `src/part-1/file-${number}.js`);

/** As any real turn does, it outlasts the second of its checkout, whose files git would reread. */
const AGENT = `cat > /dev/null; sleep 1
for file in ${FILES.join(' ')}; do echo "// $LAZY_TASK" >> $file; done
lazy-agent call lazy_commit '{"message": "Edit three files"}' > /dev/null`;

/** From the request to `complete`, on a checked-out target that has moved since the task began. */
export const accept: Measure = {
  name: 'accept',
  take: timeAccept,
};

async function timeAccept(run: BenchRun): Promise<Row[]> {
  const project = await benchProject(run, {
    config: {
      runner: { type: 'host' },
      review: { mode: 'off' },
      // A task that had been synced would need no merge, and the floor makes one.
      daemon: { auto_sync: 'off' },
      agents: { clock: { harness: 'command', command: ['sh', '-c', AGENT] } },
    },
  });
  const git = async (...args: string[]) => (await project.exec('git', ...args)).trim();
  const { client } = await project.connect();
  const { pid } = await client.call('lazy/daemon/status', {});

  async function commitTo(files: string[]) {
    for (const file of files) appendFileSync(join(project.home, 'project', file), '// Edited\n');
    await git('commit', '--quiet', '--all', '--message', 'Edit');
  }

  const moveTarget = () => commitTo(['src/part-2/file-0.js']);

  const medians = await interleavedMedians(ROUNDS, run.signal, {
    async floor(round) {
      const branch = `floor-${round}`;
      await git('switch', '--quiet', '--create', branch);
      await commitTo(FILES);
      await git('switch', '--quiet', 'main');
      await moveTarget();
      await untilIdle(pid);
      return millisecondsOf(async () => {
        const tree = await git('merge-tree', '--write-tree', 'main', branch);
        const commit = await git('commit-tree', '-p', 'main', '-m', 'Edit three files', tree);
        await git('merge', '--quiet', '--ff-only', commit);
      });
    },
    async measured() {
      const { code: task } = await client.call('lazy/tasks/create', { goal: 'Edit three files' });
      await client.call('lazy/turns/start', { task });
      await client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 120 });
      await moveTarget();
      // A person looks at a change before accepting it.
      await client.call('lazy/diff/files', { task });
      await untilIdle(pid);
      return timeToComplete(client, task);
    },
  });
  return [{ name: 'Accept of 3 files', unit: 'ms', ...medians, budget: { ratio: 3.3 } }];
}

/** The accept itself answers later, when follow-through has had its first run. */
async function timeToComplete(client: DaemonClient, task: string) {
  const start = performance.now();
  let completed = Promise.resolve(NaN);
  await client.call('lazy/merge/accept', { task }, (event) => {
    if (event.kind !== 'step' || event.step !== 'squash') return;
    completed = client.call('lazy/tasks/wait', { tasks: [task] }).then(() => performance.now());
  });
  return (await completed) - start;
}

/** Each move of the target has the daemon count how far behind the open tasks are. */
async function untilIdle(pid: number) {
  for (let before = -1; before !== cpuMilliseconds(pid); await sleep(QUIET_MS)) {
    before = cpuMilliseconds(pid);
  }
}
