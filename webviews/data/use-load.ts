import { useLayoutEffect, useState } from 'preact/hooks';
import { problemOf } from '../../shared/refusal';
import { useServices } from '../app/services';
import { useCell } from './cell';
import { LOADING, type Reading } from './reads';

/**
 * Reads something once for each `key`, and never behind the reader's back. A failure is tried
 * again with the next connection.
 */
export function useLoad<Value>(key: string, load: () => Promise<Value>): Reading<Value> {
  const connection = useCell(useServices().connection.state).kind;
  const [last, setLast] = useState<{ key: string; reading: Reading<Value> } | null>(null);
  const reading = last?.key === key ? last.reading : LOADING;
  const isDown = connection === 'down';
  useLayoutEffect(() => {
    if (reading.kind === 'ready') return undefined;
    let isWanted = true;
    load().then(
      (value) => isWanted && setLast({ key, reading: { kind: 'ready', value } }),
      (error: unknown) =>
        isWanted && setLast({ key, reading: { kind: 'failed', problem: problemOf(error) } }),
    );
    return () => void (isWanted = false);
  }, [key, isDown]);
  return reading;
}
