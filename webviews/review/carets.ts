import type { PlatformStorage } from '../platform/platform';
import { hashOf } from './hash';

const SELECTIONS = 'lazy:carets';
const MOST_SELECTIONS = 50;

export type Selection = [start: number, end: number];

/**
 * Where this browser left the caret in a task's boxes. The daemon hears of a caret only with new
 * words, since saving for a mere move could undo what another tab has typed or sent.
 */
export class Carets {
  /** The box that had the focus before a reload, until the person does something. */
  resumed: string | null;

  constructor(
    private readonly task: string,
    private readonly storage: PlatformStorage,
  ) {
    this.resumed = wasReloaded() ? storage.get(this.focusKey) : null;
    storage.set(this.focusKey, null);
    if (this.resumed === null) return;
    for (const name of ['keydown', 'pointerdown'])
      addEventListener(name, () => (this.resumed = null), { once: true, capture: true });
  }

  /** Nothing if the words have changed since. */
  selectionIn(box: string, text: string): Selection | undefined {
    return this.stored().get(this.nameOf(box, text));
  }

  noteSelection(box: string, text: string, selection: Selection): void {
    if (text === '') return;
    const name = this.nameOf(box, text);
    const others = [...this.stored()].filter(([other]) => other !== name);
    const latest = [...others, [name, selection]].slice(-MOST_SELECTIONS);
    this.storage.set(SELECTIONS, JSON.stringify(latest));
  }

  noteFocus(box: string): void {
    this.storage.set(this.focusKey, box);
  }

  private get focusKey(): string {
    return `lazy:focus:${this.task}`;
  }

  private nameOf(box: string, text: string): string {
    return hashOf(JSON.stringify([this.task, box, text]));
  }

  private stored(): Map<string, Selection> {
    return new Map(JSON.parse(this.storage.get(SELECTIONS) ?? '[]') as [string, Selection][]);
  }
}

/** On a fresh visit, a box that took the focus would swallow the review keys. */
function wasReloaded(): boolean {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return load?.type === 'reload' && new URL(load.name).pathname === location.pathname;
}
