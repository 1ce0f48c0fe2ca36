import { fileTick, tickKey } from '../../../shared/drafts';
import type { FileChange } from '../../../shared/file-change';
import type { Tick } from '../../../shared/protocol/drafts';
import type { ProtectedDecision, ProtectedFile } from '../../../shared/protocol/protected';
import type { RaisedItem } from '../../../shared/protocol/raised';
import type { DecisionKind } from '../../../shared/raised';
import type { Session } from '../session';
import type { Card } from './cards';

/** What the reviewer has said about each card: their ticks, and their decisions. */
export class Marks {
  private readonly decidedItems = new Map<string, RaisedItem>();

  private constructor(
    private readonly session: Session,
    private readonly task: string,
    private readonly ticks: Set<string>,
    private readonly protectedFiles: Map<string, ProtectedFile>,
  ) {}

  static async load(session: Session, task: string): Promise<Marks> {
    const client = await session.connect();
    const [ticks, files] = await Promise.all([
      client.all('lazy/drafts/ticks', { task }),
      client.all('lazy/protected/list', { task }),
    ]);
    const byPath = new Map(files.map((file) => [file.path, file]));
    return new Marks(session, task, new Set(ticks.map(tickKey)), byPath);
  }

  /** Null for a card that takes no tick. */
  isTicked(card: Card): boolean | null {
    const tick = tickOf(card);
    return tick === null ? null : this.ticks.has(tickKey(tick));
  }

  async toggle(card: Card): Promise<void> {
    const tick = tickOf(card);
    if (tick === null) return;
    const ticked = !this.isTicked(card);
    await this.session.call('lazy/drafts/tick', { task: this.task, tick, ticked });
    if (ticked) this.ticks.add(tickKey(tick));
    else this.ticks.delete(tickKey(tick));
  }

  protectionOf({ path, oldPath }: FileChange): ProtectedFile | null {
    return this.protectedFiles.get(path) ?? this.protectedFiles.get(oldPath ?? path) ?? null;
  }

  async decide(file: ProtectedFile, decision: ProtectedDecision, head: string): Promise<void> {
    const { path } = file;
    await this.session.call('lazy/protected/decide', {
      task: this.task,
      files: [path],
      head,
      decision,
    });
    this.protectedFiles.set(path, { ...file, decision });
  }

  /** The item with whatever has been decided on this walk. */
  current(item: RaisedItem): RaisedItem {
    return this.decidedItems.get(item.id) ?? item;
  }

  async decideRaised(
    { id }: RaisedItem,
    decision: DecisionKind,
    text: string,
  ): Promise<RaisedItem> {
    const item = await this.session.call('lazy/raised/decide', { id, decision, text });
    this.decidedItems.set(id, item);
    return item;
  }
}

function tickOf(card: Card): Tick | null {
  if (card.kind === 'prose') {
    return card.step === undefined ? null : { kind: 'step', text: card.step };
  }
  return fileTick(card.file);
}
