import { useRef } from 'preact/hooks';
import type { Reading } from './reads';

/** The last answer stays on the page while the next is read, unless that has another `subject`. */
export function useLastAnswer<Value>(reading: Reading<Value>, subject?: unknown): Reading<Value> {
  const last = useRef({ reading, subject });
  if (reading.kind !== 'loading' || last.current.subject !== subject)
    last.current = { reading, subject };
  return last.current.reading;
}
