// Starting Node is most of what a quick command costs, and the tests run thousands of them.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Command, Outcome } from './project-driver';

const MOST_IDLE = 3;

/** Node reads these only as it starts, so they are part of what makes a host fit for a command. */
const READ_AT_START = /^(NODE_|LANG|LC_|SSL_|OPENSSL_|UV_|TZ$)/;

type Host = ReturnType<typeof startHost>;

/** Runs commands of the CLI at `cli` in processes that are kept for later ones. Stdin is empty. */
export function cliHosts(cli: string) {
  const idle: Host[] = [];
  return async function runInHost(command: Command) {
    const fixed = Object.entries(command.env).filter(([name]) => READ_AT_START.test(name));
    const kind = JSON.stringify(fixed);
    const index = idle.findLastIndex((each) => each.kind === kind && each.child.connected);
    const [host = startHost(cli, kind)] = index === -1 ? [] : idle.splice(index, 1);
    const outcome = await runIn(host, command);
    if (host.child.connected) idle.push(host);
    if (idle.length > MOST_IDLE) idle.shift()!.child.kill();
    return outcome;
  };
}

function startHost(cli: string, kind: string) {
  const child = fork(join(import.meta.dirname, 'cli-host.cjs'), [cli], {
    env: Object.fromEntries(JSON.parse(kind)),
    execArgv: [],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const streams = [child.stdout!, child.stderr!].map((each) => each.setEncoding('utf8') as Socket);
  return { kind, child, streams };
}

/** A command that calls `process.exit`, or crashes, ends its host as it would its own process. */
async function runIn({ child, streams }: Host, command: Command): Promise<Outcome> {
  const endMark = randomUUID();
  const over = new AbortController();
  child.send({ ...command, endMark });
  const [[code], stdout, stderr] = await Promise.all([
    Promise.race(['message', 'exit'].map((event) => once(child, event, { signal: over.signal }))),
    ...streams.map((stream) => readUpTo(endMark, stream)),
  ]);
  over.abort();
  return { code: code ?? -1, stdout, stderr };
}

function readUpTo(endMark: string, stream: Socket) {
  return new Promise<string>((done) => {
    const chunks: string[] = [];
    let tail = '';
    function finish(cut = 0) {
      stream.off('data', take).off('end', finish);
      const text = chunks.join('');
      done(text.slice(0, text.length - cut));
    }
    function take(chunk: string) {
      chunks.push(chunk);
      tail = (tail + chunk).slice(-endMark.length);
      if (tail === endMark) finish(endMark.length);
    }
    stream.on('data', take).on('end', finish);
  });
}
