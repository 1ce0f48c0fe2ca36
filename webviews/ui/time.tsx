import type { JSX } from 'preact';
import { useEffect, useReducer } from 'preact/hooks';
import { ago } from '../../shared/time-text';

const REFRESH_MS = 20_000;

/** Relative, and kept true while the page is open. The exact time shows on hover. */
export function Time({ at }: { at: string }): JSX.Element {
  const [, renderAgain] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(renderAgain, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return <span>unknown</span>;
  return (
    <time dateTime={at} title={`${date.toISOString().slice(0, 19).replace('T', ' ')} UTC`}>
      {ago(at)}
    </time>
  );
}
