import type { ClientHttp2Stream } from 'node:http2';
import { Socket } from 'node:net';
import { createMessageConnection, type Message } from 'vscode-jsonrpc/node';
import {
  HEARTBEAT_MS,
  LINK_LIMITS,
  SILENT_TICKS_ALLOWED,
  SOCKET_DESCRIPTOR,
  type ControlMethod,
  type ControlMethods,
  type SupervisorReady,
  type SupervisorSettings,
} from '../../shared/link';
import { LineReader, LineWriter } from '../../shared/link-framing';
import { cleanUp } from './clean-up';
import { connectPort } from './conduit';
import { joined } from './joined';
import { LinkClient } from './link-client';
import { ListeningPorts } from './listening-ports';
import { openNetwork } from './network';
import { Processes } from './processes';
import { Scratch } from './scratch';
import { baseVariables, pointPnpmAtCache } from './variables';

type Handlers = {
  [Method in ControlMethod]: (
    params: ControlMethods[Method]['params'],
  ) => Promise<ControlMethods[Method]['result']> | Promise<void> | undefined;
};

/** Serves the daemon until it goes away, then ends everything and exits. */
export function supervise(over: 'stdio' | 'socket'): void {
  // An agent that runs `pkill node` means its own servers.
  process.title = 'lazy-supervisor';
  const scratch = Scratch.create();
  let processes: Processes | null = null;
  let isEnding = false;

  function end(reason: string): void {
    if (isEnding) return;
    isEnding = true;
    process.stderr.write(`lazy supervisor: ${reason}\n`);
    processes?.refuseMore();
    cleanUp(scratch, process.pid).then(
      () => process.exit(0),
      (error: unknown) => {
        console.error(error);
        process.exit(1);
      },
    );
  }

  process.stderr.on('error', () => {
    // Once the daemon is dead nobody reads it, and the clean-up must still run.
  });
  process.on('uncaughtException', (error) => end(error.stack ?? error.message));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => end(`received ${signal}`));
  }

  const link = new LinkClient(
    over === 'socket'
      ? new Socket({ fd: SOCKET_DESCRIPTOR })
      : joined(process.stdin, process.stdout),
    end,
  );
  let silentTicks = 0;
  const tick = (): void => {
    if (++silentTicks > SILENT_TICKS_ALLOWED) end("the daemon's heartbeat stopped");
  };
  let ticker = setInterval(tick, HEARTBEAT_MS);

  async function configure(settings: SupervisorSettings): Promise<SupervisorReady> {
    clearInterval(ticker);
    ticker = setInterval(tick, settings.heartbeatMs);
    const { port, variables } = await openNetwork(link, settings, scratch.path);
    pointPnpmAtCache(settings.paths);
    processes = new Processes(link, scratch, settings, baseVariables(settings, variables));
    return { port, scratch: scratch.path };
  }

  function configured(): Processes {
    if (processes === null) throw new Error('the supervisor has not been configured');
    return processes;
  }

  const listening = new ListeningPorts();
  const control = link.open('/control');
  control.on('data', () => (silentTicks = 0));
  control.on('close', () => end('the link closed'));
  answer(control, {
    configure,
    heartbeat: () => undefined,
    spawn: (params) => configured().spawn(params),
    stage: (params) => Promise.resolve(configured().stage(params)),
    connect: (params) => connectPort(link, params),
    listening: ({ ports, holder }) => Promise.resolve({ ports: listening.look(ports, holder) }),
    listeningChange: async ({ ports, known }) => ({ ports: await listening.change(ports, known) }),
    wait: (params) => configured().wait(params.process),
    kill: (params) => configured().kill(params.process),
    freeze: () => configured().freeze(),
    thaw: () => configured().thaw(),
  });
}

function answer(control: ClientHttp2Stream, handlers: Handlers): void {
  const reader = new LineReader(LINK_LIMITS.request, (line) => JSON.parse(line) as Message);
  const connection = createMessageConnection(reader, new LineWriter((line) => control.write(line)));
  for (const [method, handle] of Object.entries(handlers)) {
    connection.onRequest(method, (params: unknown): unknown => handle(params as never));
  }
  connection.listen();
  control.setEncoding('utf8').on('data', (text: string) => reader.push(text));
}
