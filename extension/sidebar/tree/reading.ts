import type { Problem } from '../../../shared/refusal';

/** What is known of something that a daemon holds. */
export type Reading<Value> =
  | { kind: 'loading' }
  | { kind: 'down'; problem: Problem }
  | { kind: 'failed'; problem: Problem }
  | { kind: 'ready'; value: Value };

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function mapReading<From, To>(
  reading: Reading<From>,
  map: (value: From) => To,
): Reading<To> {
  return reading.kind === 'ready' ? { kind: 'ready', value: map(reading.value) } : reading;
}

export function valueOf<Value>(reading: Reading<Value>): Value | null {
  return reading.kind === 'ready' ? reading.value : null;
}

/** The first `count` pages, as one. */
export async function readPages<Result extends Page<unknown>>(
  count: number,
  read: (cursor: string | undefined) => Promise<Result>,
): Promise<Result> {
  let all = await read(undefined);
  for (let done = 1; done < count && all.next !== null; done += 1) {
    const page = await read(all.next);
    all = { ...page, items: [...all.items, ...page.items] };
  }
  return all;
}
