import type { PlatformStorage } from '../platform/platform';
import { Cell, useCellPart } from './cell';

/** Texts that this machine keeps. Where it refuses to, they last for as long as the page. */
export class StoredValues {
  /** What has been set since the page opened. */
  readonly changed = new Cell<Readonly<Record<string, string>>>({});

  constructor(private readonly storage: PlatformStorage) {}

  get(key: string): string | null {
    return (this.changed.value[key] ?? this.storage.get(key)) || null;
  }

  /** An empty text removes it. */
  set(key: string, text: string): void {
    this.storage.set(key, text || null);
    this.changed.set({ ...this.changed.value, [key]: text });
  }
}

export function useStored(values: StoredValues, key: string): string | null {
  return useCellPart(values.changed, () => values.get(key));
}
