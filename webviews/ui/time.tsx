import type { JSX } from 'preact';
import { ago } from '../../shared/time-text';
import { useClock } from './use-clock';

const REFRESH_MS = 20_000;

/** Relative, and kept true while the page is open. The exact time shows on hover. */
export function Time({ at }: { at: string }): JSX.Element {
  useClock(REFRESH_MS);
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return <span>unknown</span>;
  return (
    <time dateTime={at} title={`${date.toISOString().slice(0, 19).replace('T', ' ')} UTC`}>
      {ago(at)}
    </time>
  );
}
