import type { TaskSummary } from '../../shared/protocol/tasks';
import type { NoteView, ThreadPlace, ThreadView } from '../../shared/protocol/threads';
import type { Project } from '../connection/project';
import type { TaskRef } from '../task-ref';
import type { Passage } from './conversation-text';
import { LiveAnswers } from './live-answers';
import { type Places, rangeKey } from './placement';
import { TaskReader } from './task-reader';

interface Range {
  from: string;
  to: string;
}

/** All that has been said about one task, and where it stands in the diffs that are on screen. */
export class Discussion extends TaskReader {
  threads: readonly ThreadView[] = [];
  notes: readonly NoteView[] = [];
  passages: readonly Passage[] = [];
  /** Null while no thread is on a line. */
  branch: Places | null = null;
  placesByRange: ReadonlyMap<string, Places> = new Map();
  readonly liveAnswers: LiveAnswers;
  private ranges = new Map<string, Range>();
  private needsPassages = false;
  /** What `placesByRange` and `passages` were read for. Neither changes otherwise. */
  private readFor = { lineThreads: 0, turns: '' };

  constructor(project: Project, ref: TaskRef, onChange: () => void) {
    super(project, ref, ['thread', 'note', 'report', 'turn'], onChange);
    this.liveAnswers = new LiveAnswers(project, ref.task, onChange);
  }

  /** Names the diffs for which places are needed. */
  watchRanges(ranges: readonly Range[]): void {
    const before = this.ranges;
    this.ranges = new Map(ranges.map(({ from, to }) => [rangeKey({ from, to }), { from, to }]));
    if ([...this.ranges.keys()].some((key) => !before.has(key))) this.refreshSoon();
  }

  /** The agent's prose is read only when something shows it. */
  wantPassages(): void {
    if (this.needsPassages) return;
    this.needsPassages = true;
    this.refreshSoon();
  }

  /** Whether the thread is on a line that none of the diffs holds. */
  isApartFromDiff(id: number | null): boolean {
    const thread = this.threads.find((each) => each.id === id);
    const places = [...this.placesByRange.values()];
    return thread?.on === 'line' && !places.some(({ byThread }) => byThread.has(thread.id));
  }

  get hasPassages(): boolean {
    return this.readFor.turns !== '';
  }

  override dispose(): void {
    super.dispose();
    this.liveAnswers.dispose();
  }

  protected async read(summary: TaskSummary): Promise<void> {
    const { task } = this.ref;
    const client = await this.project.client();
    const [threads, notes] = await Promise.all([
      client.all('lazy/threads/list', { task }),
      client.all('lazy/notes/list', { task }),
    ]);
    const lineThreads = threads.filter(({ on }) => on === 'line').length;
    const branch = lineThreads === 0 || summary.head === null ? null : await this.readPlaces();
    const known = new Map(lineThreads === this.readFor.lineThreads ? this.placesByRange : []);
    if (branch !== null) known.set(rangeKey(branch), branch);
    const placesByRange = new Map(branch === null ? [] : [[rangeKey(branch), branch]]);
    for (const [key, range] of branch === null ? [] : this.ranges) {
      placesByRange.set(key, known.get(key) ?? (await this.readPlaces(range)));
    }

    this.needsPassages ||= threads.some(({ on }) => on === 'prose');
    const turns = this.needsPassages ? `${summary.turnCount} ${summary.status}` : '';
    const passages = turns === this.readFor.turns ? this.passages : await this.readPassages();

    Object.assign(this, { threads, notes, branch, placesByRange, passages });
    this.readFor = { lineThreads, turns };
    if (!this.isDisposed) this.liveAnswers.follow(threads);
  }

  private async readPlaces(range?: Range): Promise<Places> {
    const { task } = this.ref;
    let page = await this.project.call('lazy/threads/places', { task, range });
    const { from, to } = page;
    const byThread = new Map<number, ThreadPlace>();
    for (;;) {
      for (const place of page.items) byThread.set(place.thread, place);
      if (page.next === null) return { from, to, byThread };
      const next = { task, range: { from, to }, cursor: page.next };
      page = await this.project.call('lazy/threads/places', next);
    }
  }

  private async readPassages(): Promise<Passage[]> {
    const { task } = this.ref;
    const client = await this.project.client();
    const [entries, { report }] = await Promise.all([
      client.all('lazy/turns/list', { task }),
      client.call('lazy/reports/get', { task }),
    ]);
    const reply = entries.findLast(
      ({ role, kind, content }) =>
        role === 'agent' && (kind === 'work' || kind === 'revise') && content.trim() !== '',
    );
    return [
      ...(reply === undefined ? [] : [{ section: null, turn: reply.number, body: reply.content }]),
      ...(report?.sections.map(({ kind, body }) => ({ section: kind, turn: report.turn, body })) ??
        []),
    ];
  }
}
