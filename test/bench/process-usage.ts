import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The unit in which Linux and macOS report CPU time. */
export const CPU_TICK_MS = 10;

export function residentMegabytes(pid: number) {
  return (Number(askPs('rss', pid)) * 1024) / 1e6;
}

/** User and system time of all threads, since the process started. */
export function cpuMilliseconds(pid: number) {
  if (process.platform !== 'linux') {
    const [minutes, seconds] = askPs('time', pid).split(':').map(Number);
    return Math.round((minutes * 60 + seconds) * 1000);
  }
  // Linux's ps rounds to seconds. The fields are counted from after the program's name.
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * CPU_TICK_MS;
}

function askPs(field: string, pid: number) {
  return execFileSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).trim();
}
