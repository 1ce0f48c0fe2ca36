import { arch, availableParallelism, cpus, loadavg, platform } from 'node:os';
import { messageOf } from '../../shared/refusal';
import { BenchRun } from './bench-run';
import { isMet, type Measure, type Row } from './measure';
import { accept } from './measures/accept';
import { busyAgents } from './measures/busy-agents';
import { changes } from './measures/changes';
import { daemonIdle } from './measures/daemon-idle';
import { daemonStart } from './measures/daemon-start';
import { fileList } from './measures/file-list';
import { growth } from './measures/growth';
import { list } from './measures/list';
import { proxy } from './measures/proxy';
import { reviewTree } from './measures/review-tree';
import { search } from './measures/search';
import { taskStart } from './measures/task-start';
import { terminalFlood } from './measures/terminal-flood';
import { unblock, unblockWithSetup } from './measures/unblock';
import { renderReport } from './report';

const MEASURES: Measure[] = [
  list,
  daemonStart,
  daemonIdle,
  taskStart,
  unblock,
  unblockWithSetup,
  fileList,
  accept,
  proxy,
  search,
  busyAgents,
  terminalFlood,
  reviewTree,
  changes,
  growth,
];

const filters = process.argv.length > 2 ? process.argv.slice(2) : [''];
const chosen = MEASURES.filter(({ name }) => filters.some((filter) => name.includes(filter)));
const unknown = filters.find((filter) => !chosen.some(({ name }) => name.includes(filter)));
if (unknown !== undefined) {
  const names = MEASURES.map(({ name }) => name).join(', ');
  console.error(`No measure has "${unknown}" in its name. There are: ${names}.`);
  process.exit(2);
}

// The daemons are detached, so an interrupted run still has to reach its clean-up.
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => interruption.abort());

console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${platform()} ${arch()}, ` +
    `Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}`,
);
const run = new BenchRun(interruption.signal);
const rows: Row[] = [];
for (const measure of chosen) {
  if (interruption.signal.aborted) break;
  console.error(`Measuring ${measure.name}`);
  try {
    rows.push(...(await measure.take(run)));
  } catch (error) {
    console.error(`${measure.name} could not be measured: ${messageOf(error)}`);
    process.exitCode = 1;
  }
  await run.cleanUp();
}
await run.end();

console.log(`\n${renderReport(rows)}`);
if (interruption.signal.aborted) process.exitCode = 130;
else if (!rows.every(isMet)) process.exitCode = 1;
