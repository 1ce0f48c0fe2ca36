import type { CommitId } from '../../../shared/ids';
import { type CommitText, commitTexts, existingCommits } from '../../git/commit-texts';
import type { Repository } from '../../git/repository';
import type { Log } from '../../home/log';
import type { Store } from '../../store/store';
import type { UnreadTurn } from '../../store/task-commit-table';

const TURNS_AT_ONCE = 100;
const COMMITS_PER_TURN = 1000;
const MESSAGE_CHARACTERS = 20_000;
/** Leaves the machine to what follows a turn. A search does not wait this out. */
const AFTER_TURN_MS = 10_000;

/** Copies the messages of the commits that turns made into the store, where they can be found. */
export class CommitRecorder {
  private batch: Promise<void> | null = null;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly repository: Repository,
    private readonly log: Pick<Log, 'error'>,
  ) {
    store.onChange((changes) => {
      if (changes.some(({ area }) => area === 'turn')) this.schedule(AFTER_TURN_MS);
    });
  }

  /** Reads the newest turns, and says whether older ones are still to be read in the background. */
  async catchUp(): Promise<'done' | 'more'> {
    // One that is under way may have begun before the last turn ended.
    await this.batch;
    if (!this.hasUnread()) return 'done';
    await this.runBatch();
    return this.hasUnread() ? 'more' : 'done';
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private hasUnread(): boolean {
    return !this.isClosed && this.store.taskCommits.unread(1).length > 0;
  }

  private schedule(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.runBatch(), delayMs).unref();
  }

  private runBatch(): Promise<void> {
    return (this.batch ??= this.recordNewest()
      .catch((error: unknown) => this.log.error('Commits could not be recorded for search', error))
      .finally(() => (this.batch = null)));
  }

  private async recordNewest(): Promise<void> {
    const { store, repository } = this;
    if (!this.hasUnread()) return;
    const turns = store.taskCommits.unread(TURNS_AT_ONCE);
    const ends = turns.flatMap(({ from, to }) => [from, to]);
    const existing = await existingCommits(repository, ends);
    const read: [UnreadTurn, CommitText[]][] = [];
    for (const turn of turns) {
      read.push([turn, await this.commitsOf(turn, existing)]);
      if (this.isClosed) return;
    }
    store.transaction(() => {
      for (const [turn, commits] of read.reverse()) store.taskCommits.record(turn, commits);
    });
    if (this.hasUnread()) this.schedule(0);
  }

  private async commitsOf(turn: UnreadTurn, existing: Set<CommitId>): Promise<CommitText[]> {
    const { from, to, kind, base, target } = turn;
    if (kind === 'sync' || !existing.has(from) || !existing.has(to)) return [];
    // Only a person can rebase, which puts the target's commits on the branch's own line.
    const upstream = kind === 'manual' ? await this.repository.branchTip(target) : null;
    const known = [from, base, upstream].filter((commit) => commit !== null);
    try {
      const commits = await commitTexts(this.repository, to, known, COMMITS_PER_TURN);
      return commits.map((each) => ({
        ...each,
        message: each.message.slice(0, MESSAGE_CHARACTERS),
      }));
    } catch (error) {
      // A damaged history would otherwise keep every other turn from being read.
      this.log.error(`The commits up to ${to} could not be read`, error);
      return [];
    }
  }
}
