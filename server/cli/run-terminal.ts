import { once } from 'node:events';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import type { TerminalSize } from '../../shared/link';
import type { Input } from '../../shared/protocol/methods';
import type { TerminalEnd } from '../../shared/protocol/terminals';
import { Refusal, type Remedy } from '../../shared/refusal';
import { RESET_MODES } from '../../shared/terminal';
import { TerminalInput } from '../../shared/terminal-input';
import type { DaemonClient } from '../client/daemon-client';
import type { Session } from './session';

type Request = Omit<Input<'lazy/terminals/open'>, 'size' | 'lifetime'>;

const HUNG_UP = 128 + constants.signals.SIGHUP;

export function isOnTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Refuses the command `name` where it cannot have this terminal to itself. */
export function requireConversation(session: Session, name: string, instead: Remedy): void {
  if (isOnTerminal() && !session.json) return;
  const lack = isOnTerminal() ? 'cannot print JSON' : 'needs a terminal for its input and output';
  throw new Refusal('no_terminal', `lazy ${name} is a conversation, so it ${lack}.`, instead);
}

/** Joins this terminal to a new one of the daemon's, until that ends. */
export function runOnTerminal(session: Session, request: Request): Promise<TerminalEnd> {
  return joinTerminal(session, (size) => session.call('lazy/terminals/open', { ...request, size }));
}

/** The same for one that another method opens. */
export async function joinTerminal(
  session: Session,
  open: (size: TerminalSize) => Promise<{ id: string }>,
): Promise<TerminalEnd> {
  const client = await session.connect();
  const { id } = await open(ownSize());
  const input = new TerminalInput(id, (method, params) => client.call(method, params));
  const onResize = (): void => input.resize(ownSize());
  process.stdout.on('resize', onResize);
  // The window may have changed while the container started.
  onResize();
  process.stdin.setRawMode(true);
  let end: TerminalEnd | undefined;
  try {
    end = await carry(client, id, input, { stdout: process.stdout });
    return end;
  } finally {
    // A program that was cut off has not put the screen back itself.
    if (end?.problem !== null || end.code === HUNG_UP) process.stdout.write(RESET_MODES);
    process.stdout.off('resize', onResize);
    process.stdin.setRawMode(false);
  }
}

/** The same with pipes, which pass every byte as it is. */
export async function runOnPipes(
  session: Session,
  request: Request,
  outputs: Record<'stdout' | 'stderr', Writable>,
): Promise<TerminalEnd> {
  const client = await session.connect();
  const { id } = await session.call('lazy/terminals/open', request);
  const input = new TerminalInput(id, (method, params) => client.call(method, params));
  return carry(client, id, input, outputs);
}

async function carry(
  client: DaemonClient,
  terminal: string,
  input: TerminalInput,
  outputs: Partial<Record<'stdout' | 'stderr', Writable>>,
): Promise<TerminalEnd> {
  const { stdin } = process;
  let isOver = false;
  const onData = (bytes: Buffer): void => {
    stdin.pause();
    void input.write(bytes).then(() => isOver || stdin.resume());
  };
  const onEnd = (): void => void input.end();
  stdin.on('data', onData).once('end', onEnd).once('error', onEnd).resume();

  async function copy(output: 'stdout' | 'stderr'): Promise<void> {
    const sink = outputs[output];
    if (sink === undefined) return;
    const { stream } = await client.call('lazy/terminals/attach', { terminal, output });
    for await (const bytes of client.read(stream))
      if (!sink.write(bytes)) await once(sink, 'drain');
  }
  try {
    const ended = client.call('lazy/terminals/wait', { terminal });
    const [end] = await Promise.all([ended, copy('stdout'), copy('stderr')]);
    return end;
  } finally {
    isOver = true;
    stdin.off('data', onData).pause();
    // A pipe that its writer keeps open would keep this process too.
    if (!stdin.isTTY) stdin.destroy();
  }
}

function ownSize(): TerminalSize {
  // A terminal that was never given a size says 0.
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
