import { readFileSync } from 'node:fs';
import { orElse } from './or-else';

/** How many processes the kernel has killed in this cgroup for want of memory, if it says. */
export function countOutOfMemoryKills(): number | null {
  const ownGroup = /^0::(.*)$/m.exec(readIfPresent('/proc/self/cgroup'))?.[1] ?? '';
  for (const file of [`${ownGroup}/memory.events`, '/memory/memory.oom_control']) {
    const count = /^oom_kill (\d+)$/m.exec(readIfPresent(`/sys/fs/cgroup${file}`))?.[1];
    if (count !== undefined) return Number(count);
  }
  return null;
}

/** Which files exist depends on the cgroup version and on the engine. */
function readIfPresent(path: string): string {
  return orElse('', () => readFileSync(path, 'utf8'));
}
