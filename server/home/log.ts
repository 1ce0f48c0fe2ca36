import { messageOf } from '../../shared/refusal';

/** The daemon's log. Never give it a credential or a turn's token. */
export interface Log {
  info(message: string): void;
  error(message: string, cause?: unknown): void;
}

export function logTo(write: (line: string) => void): Log {
  const line = (level: string, message: string): void =>
    write(`${new Date().toISOString()} ${level} ${message}\n`);
  return {
    info: (message) => line('info ', message),
    error: (message, cause) =>
      line('error', cause === undefined ? message : `${message}: ${describe(cause)}`),
  };
}

function describe(cause: unknown): string {
  return (cause instanceof Error ? cause.stack : undefined) ?? messageOf(cause);
}
