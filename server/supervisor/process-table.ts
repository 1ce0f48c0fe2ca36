import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { orElse } from './or-else';

/**
 * A process carries its mark twice, since each survives what removes the other: `env -i` and
 * servers that rewrite their title lose the variable, and many launchers close descriptors.
 */
export const MARK_VARIABLE = 'LAZY_PROCESS';
/** Above the nine that shell scripts use. */
export const MARK_DESCRIPTOR = 19;

/** Linux reuses a pid only after going round all the others, which takes longer than this. */
const NO_PID_REUSE_MS = 500;

/** Room for a line of /proc/PID/stat: a short name and about fifty numbers. */
const statLine = Buffer.alloc(4096);

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Null where `ps` lists the processes. */
  session: number | null;
  /** With the pid, this tells a process from a later one that reuses its number. */
  started: string;
  /** `blocked` is inside the kernel, where a signal takes effect only on the way out. */
  state: 'running' | 'blocked' | 'stopped';
  hasMark(mark: string): boolean;
}

/** Lists living processes. Those that started before `elder` may be left out. */
export class ProcessTable {
  /** Most of a machine's processes, which a burst of listings then reads only once. */
  private older = { pids: new Set<string>(), trustedUntil: 0 };

  constructor(private readonly elder: number) {}

  list(): ProcessRow[] {
    return process.platform === 'linux' ? this.listFromProc() : listFromPs();
  }

  private listFromProc(): ProcessRow[] {
    const names = readdirSync('/proc');
    if (performance.now() > this.older.trustedUntil) {
      this.older = { pids: new Set(), trustedUntil: performance.now() + NO_PID_REUSE_MS };
    }
    const since = Number(readProcRow(String(this.elder))?.started ?? 0);
    const rows: ProcessRow[] = [];
    for (const name of names) {
      const row = /^\d+$/.test(name) && !this.older.pids.has(name) ? readProcRow(name) : null;
      if (row === null) continue;
      if (Number(row.started) >= since) rows.push(row);
      else this.older.pids.add(name);
    }
    return rows;
  }
}

/** For macOS, whose `ps` prints a process's variables after its command. */
export function listFromPs(): ProcessRow[] {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'];
  const table = execFileSync('/bin/ps', ['axeww', ...columns.flatMap((c) => ['-o', `${c}=`])], {
    encoding: 'latin1',
    env: { LC_ALL: 'C' },
    maxBuffer: Infinity,
  });
  return table.split('\n').flatMap((line) => {
    const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)\S*\s+((?:\S+\s+){4}\d+)\s(.*)$/.exec(line);
    const [, pid, parent, group, state = 'Z', started = '', command = ''] = match ?? [];
    if (state === 'Z' || command.trimStart().startsWith('/bin/ps axeww ')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: null,
      started,
      state: stateOf(state),
      hasMark: (mark) => command.includes(` ${MARK_VARIABLE}=${mark}`),
    };
  });
}

function readProcRow(pid: string): ProcessRow | null {
  const stat = orElse('', () => readStat(pid));
  if (stat === '') return null;
  // The name comes first, in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
  const [state = '', parent, group, session] = fields;
  // A process whose first thread has ended shows as a zombie while its other threads run on.
  const threads = Number(fields[17]);
  if ('ZX'.includes(state) && threads <= 1) return null;
  return {
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(session),
    started: fields[19] ?? '',
    state: stateOf(state),
    hasMark: (mark) =>
      orElse('', () => readlinkSync(`/proc/${pid}/fd/${MARK_DESCRIPTOR}`)).includes(`/${mark}`) ||
      orElse('', () => readFileSync(`/proc/${pid}/environ`, 'latin1')).includes(
        `${MARK_VARIABLE}=${mark}`,
      ),
  };
}

/** `readFileSync` would allocate 64 KB twice for each of the machine's processes. */
function readStat(pid: string): string {
  const descriptor = openSync(`/proc/${pid}/stat`, 'r');
  try {
    return statLine.toString('latin1', 0, readSync(descriptor, statLine));
  } finally {
    closeSync(descriptor);
  }
}

function stateOf(letter: string): ProcessRow['state'] {
  if ('Tt'.includes(letter)) return 'stopped';
  return 'DUZ'.includes(letter) ? 'blocked' : 'running';
}
