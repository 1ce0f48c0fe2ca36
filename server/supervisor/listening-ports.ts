import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { PortHolder } from '../../shared/link';
import { orElse } from './or-else';

const LOOK_EVERY_MS = 1000;
const LISTEN = '0A';
/** As the kernel prints them: any address, 127.0.0.1, ::1 and the IPv6 forms of the first two. */
const REACHABLE = /^(?:0+|0100007F|0{24}01000000|0{16}FFFF0000(?:0{8}|0100007F))$/;

interface Watch {
  ports: number[];
  known: string;
  answer: (found: number[]) => void;
}

/** Reads the kernel's table of sockets, so that no server sees a probe. It is empty without /proc. */
export class ListeningPorts {
  private watch: Watch | null = null;
  private timer: NodeJS.Timeout | undefined;

  /** Those of `ports` that listen, in rising order. */
  look(ports: number[], holder: PortHolder): number[] {
    // The watcher hears of whatever a reader may have seen.
    this.check();
    const sockets = listeningSockets(ports);
    if (holder === 'anyone' || sockets.length === 0) return portsOf(sockets);
    const own = socketsOfOthers();
    return portsOf(sockets.filter(({ inode }) => own.has(inode)));
  }

  /** Resolves when those that listen are no longer `known`, or when another call takes its place. */
  change(ports: number[], known: number[]): Promise<number[]> {
    this.watch?.answer(portsOf(listeningSockets(this.watch.ports)));
    if (ports.length === 0) return Promise.resolve([]);
    return new Promise((resolve) => {
      this.timer = setInterval(() => this.check(), LOOK_EVERY_MS);
      this.watch = {
        ports,
        known: known.join(),
        answer: (found) => {
          clearInterval(this.timer);
          this.watch = null;
          resolve(found);
        },
      };
    });
  }

  private check(): void {
    if (this.watch === null) return;
    const found = portsOf(listeningSockets(this.watch.ports));
    if (found.join() !== this.watch.known) this.watch.answer(found);
  }
}

function portsOf(sockets: { port: number }[]): number[] {
  return [...new Set(sockets.map(({ port }) => port))].sort((a, b) => a - b);
}

function listeningSockets(ports: number[]): { port: number; inode: string }[] {
  return ['tcp', 'tcp6']
    .flatMap((table) => orElse('', () => readFileSync(`/proc/net/${table}`, 'latin1')).split('\n'))
    .flatMap((line) => {
      const fields = line.trim().split(/\s+/);
      const [address = '', hex = ''] = fields[1]?.split(':') ?? [];
      const port = parseInt(hex, 16);
      const isWanted = fields[3] === LISTEN && ports.includes(port) && REACHABLE.test(address);
      return isWanted ? { port, inode: `socket:[${fields[9] ?? ''}]` } : [];
    });
}

/** What the environment's processes have open. A sidecar shares its network, but not its /proc. */
function socketsOfOthers(): Set<string> {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && +name !== process.pid);
  return new Set(
    pids.flatMap((pid) =>
      orElse([], () => readdirSync(`/proc/${pid}/fd`)).map((descriptor) =>
        orElse('', () => readlinkSync(`/proc/${pid}/fd/${descriptor}`)),
      ),
    ),
  );
}
