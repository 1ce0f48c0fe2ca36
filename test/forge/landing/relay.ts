import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

type Fate = 'hold_call' | 'hold_reply' | 'lose_reply';

/** A loopback proxy in front of a test forge, which can keep a merge or its reply from arriving. */
export async function startRelay(forgeUrl: string) {
  const forge = new URL(forgeUrl);
  let trap: { fate: Fate; spring(): void } | null = null;
  const state = { mode: 'up' as 'up' | 'down' | 'silent' };

  const server = createServer((call, reply) => {
    if (state.mode === 'down') return void call.socket.destroy();
    if (state.mode === 'silent') return;
    const isMerge = call.method !== 'GET' && /\/merge$/.test(call.url!);
    const armed = isMerge ? trap : null;
    if (armed?.fate === 'hold_call') return spring();

    const { method, url: path, headers } = call;
    const onward = request({
      host: forge.hostname,
      port: forge.port,
      method,
      path,
      headers,
      agent: false,
    });
    onward.on('error', () => reply.destroy());
    onward.on('response', (answer) => {
      // A forge that is still working out whether it can merge says no, and is asked again.
      if (armed === null || answer.statusCode! >= 300) {
        answer.pipe(reply.writeHead(answer.statusCode!, answer.headers));
        return;
      }
      answer.resume();
      if (armed.fate === 'lose_reply') setMode('down');
      spring();
    });
    call.pipe(onward);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function spring() {
    trap?.spring();
    trap = null;
  }

  function setMode(mode: typeof state.mode) {
    state.mode = mode;
    server.closeAllConnections();
  }

  return {
    via: (url: string) => url.replace(forge.origin, origin),
    setMode,
    /** Resolves when the next merge has met that fate. After `lose_reply` the forge is down. */
    catchMerge: (fate: Fate) => new Promise<void>((done) => (trap = { fate, spring: done })),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
