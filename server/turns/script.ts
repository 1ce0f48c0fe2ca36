import { StringDecoder } from 'node:string_decoder';
import { MaskedStream } from '../../shared/masker';
import type { Environment, ProcessExit, SpawnRequest } from '../runner/environment';
import { AwakeTimer } from './awake-timer';

const TAIL_CHARACTERS = 4000;

export interface ScriptEnd {
  exit: ProcessExit | { kind: 'timed_out' };
  /** The end of what it printed. */
  tail: string;
}

interface ScriptOptions {
  timeoutMs: number;
  signal: AbortSignal;
  /** With the task's variables masked, as `tail` is. */
  onOutput: (text: string) => void;
  /** The same, unmasked, for output that is parsed and not kept. */
  onVerbatim?: (text: string) => void;
}

/** Runs a command in an environment to its end. A time-out or an abort ends its children too. */
export async function runScript(
  environment: Environment,
  request: SpawnRequest,
  options: ScriptOptions,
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
  const read = async (stream: AsyncIterable<Buffer>): Promise<void> => {
    const masked = new MaskedStream(environment.masker, take);
    await readText(stream, (text) => {
      options.onVerbatim?.(text);
      masked.write(text);
    });
    masked.end();
  };
  try {
    const [exit] = await Promise.all([child.exited, read(child.stdout), read(child.stderr)]);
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
