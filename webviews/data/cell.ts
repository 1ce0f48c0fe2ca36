import { useLayoutEffect, useReducer } from 'preact/hooks';

/** A value that components can follow. */
export class Cell<Value> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    if (Object.is(value, this.current)) return;
    this.current = value;
    for (const listener of [...this.listeners]) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  return useCellPart(cell, (value) => value);
}

/** Renders again only when the part is another, which matters among thousands of rows. */
export function useCellPart<Value, Part>(cell: Cell<Value>, partOf: (value: Value) => Part): Part {
  const [, renderAgain] = useReducer((count: number) => count + 1, 0);
  const part = partOf(cell.value);
  useLayoutEffect(() => {
    const check = (): void => {
      if (!Object.is(partOf(cell.value), part)) renderAgain(undefined);
    };
    check();
    return cell.subscribe(check);
  });
  return part;
}
