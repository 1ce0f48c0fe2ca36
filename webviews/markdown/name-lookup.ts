import { LONGEST_NAME, MOST_NAMES_AT_ONCE } from '../../shared/linked-names';
import { taskHref } from '../app/router';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';

/** The address of what a word names, as far as that is known. */
export type HrefOf = (name: string) => string | undefined;

const COULD_BE_A_NAME = /^[a-z0-9][\w.-]*$/;

/** Asks the daemon about the words that a page shows: each once, and many at a time. */
export class NameLookup {
  /** It becomes another function whenever prose has to be rendered again. */
  readonly hrefOf = new Cell<HrefOf>((name) => this.look(name));
  private readonly found = new Map<string, string>();
  private readonly asked = new Set<string>();
  private readonly waiting: string[] = [];

  constructor(private readonly connection: Connection) {}

  /** Asks again about the words on the page that named nothing. */
  retry(): void {
    if (this.asked.size === 0) return;
    this.asked.clear();
    this.announce();
  }

  private look(name: string): string | undefined {
    const href = this.found.get(name);
    if (href !== undefined || this.asked.has(name)) return href;
    if (name.length > LONGEST_NAME || !COULD_BE_A_NAME.test(name)) return undefined;
    this.asked.add(name);
    if (this.waiting.push(name) === 1) queueMicrotask(() => void this.ask(this.waiting.splice(0)));
    return undefined;
  }

  private async ask(all: string[]): Promise<void> {
    const before = this.found.size;
    try {
      for (let from = 0; from < all.length; from += MOST_NAMES_AT_ONCE) {
        const names = all.slice(from, from + MOST_NAMES_AT_ONCE);
        for (const each of (await this.connection.call('lazy/names/resolve', { names })).found) {
          const href = each.kind === 'task' ? taskHref(each.code) : `/raised/${each.name}`;
          this.found.set(each.name, href);
        }
      }
    } catch {
      // The words stay plain text until the next retry.
    }
    if (this.found.size > before) this.announce();
  }

  private announce(): void {
    this.hrefOf.set((name) => this.look(name));
  }
}
