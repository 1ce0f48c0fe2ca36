import { StringDecoder } from 'node:string_decoder';
import type { Environment, ProcessExit, SpawnRequest } from '../runner/environment';
import { AwakeTimer } from './awake-timer';

const TAIL_CHARACTERS = 4000;

export interface ScriptEnd {
  exit: ProcessExit | { kind: 'timed_out' };
  /** The end of what it printed. */
  tail: string;
}

/** Runs a command in an environment to its end. A time-out or an abort ends its children too. */
export async function runScript(
  environment: Environment,
  request: SpawnRequest,
  options: { timeoutMs: number; signal: AbortSignal; onOutput: (text: string) => void },
): Promise<ScriptEnd> {
  const { signal } = options;
  signal.throwIfAborted();
  const child = await environment.spawn(request);
  const state = { timedOut: false, tail: '' };
  const kill = (): void => void child.kill();
  const timer = new AwakeTimer(options.timeoutMs, () => {
    state.timedOut = true;
    kill();
  });
  signal.addEventListener('abort', kill);
  if (signal.aborted) kill();

  const take = (text: string): void => {
    state.tail = keepTail(state.tail, text);
    options.onOutput(text);
  };
  try {
    const [exit] = await Promise.all([
      child.exited,
      readText(child.stdout, take),
      readText(child.stderr, take),
    ]);
    signal.throwIfAborted();
    return { exit: state.timedOut ? { kind: 'timed_out' } : exit, tail: state.tail };
  } finally {
    timer.stop();
    signal.removeEventListener('abort', kill);
  }
}

export async function readText(
  stream: AsyncIterable<Buffer>,
  take: (text: string) => void,
): Promise<void> {
  const decoder = new StringDecoder('utf8');
  for await (const chunk of stream) take(decoder.write(chunk));
  const rest = decoder.end();
  if (rest !== '') take(rest);
}

export function keepTail(tail: string, text: string): string {
  return (tail + text).slice(-TAIL_CHARACTERS);
}

export function describeEnd({ exit }: ScriptEnd): string {
  switch (exit.kind) {
    case 'exited':
      return `exited with code ${exit.code}`;
    case 'signalled':
      return `was ended by ${exit.signal}`;
    case 'timed_out':
      return 'timed out';
    case 'out_of_memory':
      return 'ran out of memory';
    case 'environment_lost':
      return `lost its container (${exit.detail})`;
  }
}

export function succeeded({ exit }: ScriptEnd): boolean {
  return exit.kind === 'exited' && exit.code === 0;
}
