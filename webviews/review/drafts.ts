import type { DraftPlace } from '../../shared/protocol/drafts';
import type { Client } from '../data/bus-client';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';
import type { PlatformStorage } from '../platform/platform';
import { Carets, type Selection } from './carets';
import { Exchange } from './exchange';
import { UnsavedChanges } from './unsaved-changes';

const PAUSE_MS = 300;

export interface Box {
  text: string;
  place?: DraftPlace;
  isSaved: boolean;
}

/** Words that the daemon has yet to get. `known` are the texts of the box that they grew out of. */
type Unsaved = Omit<Box, 'isSaved'> & { known: string[] };

/** A task's unsent boxes. Until the daemon has a text, this machine's storage holds it. */
export class Drafts extends Exchange {
  /** Those with words in them, and those that were opened here. */
  readonly boxes = new Cell<ReadonlyMap<string, Box>>(new Map());
  /** The box that takes the focus: one that was just opened, or with `selection` one that has moved. */
  readonly wanted = new Cell<{ box: string; selection?: Selection } | null>(null);
  readonly carets: Carets;
  private saved = new Map<string, Box>();
  private readonly unsaved: UnsavedChanges<Unsaved>;
  private readonly opened = new Map<string, DraftPlace | undefined>();
  // oxlint-disable-next-line no-unused-private-class-members -- `??=` reads it
  private pause: number | undefined;

  constructor(task: string, connection: Connection, storage: PlatformStorage) {
    super(task, connection);
    this.carets = new Carets(task, storage);
    this.unsaved = new UnsavedChanges(storage, `lazy:unsaved:${task}`);
    this.show();
  }

  open(box: string, place?: DraftPlace): void {
    this.opened.set(box, place);
    this.wanted.set({ box });
    this.show();
  }

  write(box: string, text: string, place?: DraftPlace): void {
    const known = this.unsaved.own.get(box)?.known ?? [this.saved.get(box)?.text ?? ''];
    // A box that is emptied by hand stays open.
    this.opened.set(box, place);
    this.keep(box, { text, place, known });
    this.pause ??= setTimeout(() => {
      this.pause = undefined;
      void this.sync();
    }, PAUSE_MS);
  }

  /** Closes `from`, whose words follow any that `to` has. Gives the length of the two together. */
  move(from: string, to: string, place: DraftPlace): number {
    const text = [to, from]
      .map((box) => this.boxes.value.get(box)?.text ?? '')
      .filter((words) => words.trim() !== '')
      .join('\n\n');
    this.write(to, text, place);
    this.discard(from);
    return text.length;
  }

  discard(box: string): void {
    this.write(box, '');
    this.opened.delete(box);
    this.show();
    void this.sync();
  }

  /** A box that has been typed in since its words were sent stays. Says whether it went. */
  discardSent(box: string, sent: string): boolean {
    const isSame = [sent, ''].includes(this.boxes.value.get(box)?.text ?? '');
    if (isSame) this.discard(box);
    return isSame;
  }

  protected async exchange(client: Client): Promise<void> {
    const { task } = this;
    const drafts = await client.all('lazy/drafts/list', { task });
    this.saved = new Map(
      drafts.map(({ box, text, place }) => [
        box,
        { text, place: place ?? undefined, isSaved: true },
      ]),
    );
    this.forgetArrived();
    const failures: unknown[] = [];
    // One box that is refused must not hold up the others.
    for (const box of [...this.unsaved.own.keys()])
      await this.save(client, box).catch((error: unknown) => failures.push(error));
    this.show();
    if (failures.length > 0) throw failures[0];
  }

  /** A tab that closed before its answer leaves words behind, which would return after being sent. */
  private forgetArrived(): void {
    for (const [box, { text }] of this.unsaved.ofAllTabs())
      if (!this.unsaved.own.has(box) && this.saved.get(box)?.text === text) this.keep(box, null);
  }

  private async save(client: Client, box: string): Promise<void> {
    const mine = this.unsaved.own.get(box);
    if (mine === undefined) return;
    const theirs = this.saved.get(box)?.text ?? '';
    const text = withOthersWords(mine, theirs);
    // The daemon drops blanks, but someone may be about to type after them.
    const isBlank = text !== '' && text.trim() === '';
    if (isBlank && theirs === '') return;
    // The answer may be lost, and then this text must not look like another's.
    const sent = { ...mine, text, known: [theirs, text] };
    this.keep(box, sent);
    await client.call('lazy/drafts/save', { task: this.task, box, text, place: mine.place });
    if (text.trim() === '') this.saved.delete(box);
    else this.saved.set(box, { text, place: mine.place, isSaved: true });
    if (this.unsaved.own.get(box) === sent && !isBlank) this.keep(box, null);
  }

  private keep(box: string, unsaved: Unsaved | null): void {
    this.unsaved.keep(box, unsaved);
    this.show();
  }

  private show(): void {
    const boxes = new Map<string, Box>();
    for (const [box, place] of this.opened) boxes.set(box, { text: '', place, isSaved: true });
    for (const [box, saved] of this.saved) boxes.set(box, saved);
    for (const [box, { text, place }] of this.unsaved.own) {
      if (text === '' && !this.opened.has(box)) boxes.delete(box);
      else boxes.set(box, { text, place, isSaved: false });
    }
    this.boxes.set(boxes);
  }
}

/** If another tab has written in the box meanwhile, the words of both are kept. */
function withOthersWords({ text, known }: Unsaved, theirs: string): string {
  if (known.includes(theirs) || text.includes(theirs)) return text;
  return text.trim() === '' ? theirs : `${theirs}\n\n${text}`;
}
