import { messageOf } from '../../../shared/refusal';
import { openLocalPort } from '../../client/local-port';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const forwardCommand: Register = (program, action) => {
  program
    .command('forward')
    .description("reach any port of a task's container on 127.0.0.1, until Ctrl-C")
    .argument('<task>')
    .argument('<port>', 'PORT, or LOCAL:PORT to choose the port on this machine')
    .action(action(forwardPort));
};

async function forwardPort(session: Session, name: string, ports: string): Promise<void> {
  const { local, port } = parsePorts(ports);
  const client = await session.connect();
  const { forward, task } = await session.call('lazy/forwards/open', { task: name, port });

  const onFault = (error: unknown): void => session.notice(messageOf(error));
  const opened = await openLocalPort(client, { forward, port, local, onFault });
  try {
    const localPort = opened.port;
    const address = `127.0.0.1:${localPort}`;
    await session.print({ task, port, localPort, address }, () => address);
    const taken = local === null && localPort !== port ? ` (${port} is not free here)` : '';
    session.notice(`${address} leads to port ${port} of ${task}${taken}. Ctrl-C ends it.`);
    await client.call('lazy/forwards/wait', { forward });
    session.notice(`${task} has ended.`);
  } finally {
    opened.close();
  }
}

function parsePorts(text: string): { local: number | null; port: number } {
  const [, local, port = '0'] = /^(?:(\d{1,5}):)?(\d{1,5})$/.exec(text) ?? [];
  if (Number(port) < 1 || Math.max(Number(port), Number(local ?? 0)) > 65_535) {
    throw new UsageError(`"${text}" is not a port from 1 to 65535.`, {
      next: 'Give PORT or LOCAL:PORT, such as 5432 or 15432:5432. For a service by its name, use "lazy url TASK SERVICE --direct".',
    });
  }
  return { local: local === undefined ? null : Number(local), port: Number(port) };
}
