import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { BenchProject } from './bench-project';
import { type BenchRun, BUNDLES } from './bench-run';

const VIEWER = `
  const { createMessageConnection } = require('vscode-jsonrpc/node');
  const [path, method, calls] = process.argv.slice(1);
  const socket = require('node:net').createConnection(path);
  const rpc = createMessageConnection(socket, socket);
  let total = 0;
  rpc.onNotification('lazy/stream/data', ({ stream, offset, data }) => {
    const length = Buffer.byteLength(data, 'base64');
    total += length;
    rpc.sendNotification('lazy/stream/ack', { stream, offset: offset + length });
  });
  rpc.listen();
  process.stdin.resume().on('end', () => process.stdout.write(String(total), () => process.exit()));
  rpc.sendRequest('initialize', {}).then(async () => {
    for (const params of JSON.parse(calls)) {
      const { stream } = await rpc.sendRequest(method, params);
      await rpc.sendRequest('lazy/stream/attach', { stream });
    }
  });
`;

/** Reads the stream of each call in a process of its own, as any client does. */
export function viewStreams(run: BenchRun, project: BenchProject, method: string, calls: object[]) {
  const args = ['-e', VIEWER, project.socket, method, JSON.stringify(calls)];
  const viewer = spawn(process.execPath, args, {
    cwd: join(BUNDLES, '../../..'),
    env: project.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  run.afterMeasure(() => viewer.kill());
  return {
    /** Gives the megabytes that it read. */
    async stop() {
      viewer.stdin.end();
      return Number(String((await once(viewer.stdout, 'data'))[0])) / 1e6;
    },
  };
}
