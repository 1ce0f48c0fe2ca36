import { setImmediate as nextTick } from 'node:timers/promises';
import type { LineAnchor } from '../../../shared/anchor';
import { SYSTEM } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import { obtainCommit } from '../../git/fetch-commit';
import { type AnchorCollaborators, captureAnchor } from '../../review/anchors/anchors';
import type { Standing, TakenComment } from '../../store/forge-comment-table';
import type { ForgeComment } from '../drivers/forge';
import type { Look, LookCollaborators } from '../follow/look';
import { actorOf, isPraise, textOf } from './comment-text';
import { AuthorTrust } from './trust';

type Collaborators = LookCollaborators & AnchorCollaborators;

/** Brings in each new comment, and has those that the agent has yet to take follow the forge's. */
export async function takeComments(collaborators: Collaborators, look: Look): Promise<void> {
  const { store, configFile } = collaborators;
  const request = look.request();
  const listed = await look.forge.comments(request.number);
  // A list that grew while its pages were read can repeat an entry.
  const comments = new Map(listed.map((comment) => [comment.id, comment]));
  const trust = new AuthorTrust(look.forge, configFile.read().config.remote.react_to_bots);
  const taken = store.forgeComments.ofRequest(request);
  const intake = new Intake(collaborators, look, taken);

  const known = new Map(taken.map((record) => [record.forgeId, record]));
  for (const comment of comments.values()) {
    const record = known.get(comment.id);
    if (record === undefined) {
      await intake.add(comment, await trust.of(comment.author));
      // Each is a write to disk, and a linked request can have thousands.
      await nextTick();
      look.signal.throwIfAborted();
    } else if (record.isQueued && record.isTrusted === null) {
      store.forgeComments.update(record.id, { isTrusted: await trust.of(comment.author) });
    }
  }
  store.transaction(() => {
    // Read again, since a turn may have left with some of them meanwhile.
    for (const record of store.forgeComments.ofRequest(request)) {
      if (!record.isQueued) continue;
      const comment = comments.get(record.forgeId);
      if (comment === undefined) intake.withdraw(record);
      else intake.reword(record, comment);
    }
    store.forgeComments.markRead(request);
  });
  if (trust.failure !== null) throw trust.failure;
}

class Intake {
  /** lazy's thread for each of the forge's. */
  private readonly threads = new Map<string, number>();
  private readonly commits = new Map<string, boolean>();
  /** A comment from before this starts nothing. Null once the request's history has been read. */
  private readonly historyEnd: number | null;

  constructor(
    private readonly collaborators: Collaborators,
    private readonly look: Look,
    taken: readonly TakenComment[],
  ) {
    for (const { forgeThread, thread } of taken) {
      if (thread !== null) this.threads.set(forgeThread, thread);
    }
    const since = collaborators.store.forgeComments.unreadSince(look.request());
    // A forge's times are in whole seconds. In the second of a submit, only a new comment is likely.
    const margin = look.task().origin?.kind === 'link' ? 0 : 1000;
    this.historyEnd = since === null ? null : since - margin;
  }

  async add(comment: ForgeComment, isTrusted: Standing['isTrusted']): Promise<void> {
    const { store } = this.collaborators;
    const request = this.look.request();
    const { task } = request;
    const actor = actorOf(request.forge, comment);
    const existing = this.threads.get(comment.thread);
    const lines = existing === undefined ? await this.anchor(comment) : null;
    const record = {
      forgeId: comment.id,
      forgeThread: comment.thread,
      isTrusted,
      isPraise: isPraise(comment.body),
      isNew: this.historyEnd === null || comment.createdAt > this.historyEnd,
    };
    store.transaction(() => {
      if (existing === undefined && comment.place === null) {
        const note = store.notes.add(task, textOf(comment, 'loose'), actor);
        store.forgeComments.insert(request, { ...record, message: null, note: note.id });
        return;
      }
      const thread = existing ?? store.threads.open(task, { lines, prose: null });
      const body = this.textIn(thread, comment);
      const message = store.threads.add({ thread, task, intent: 'comment', body, actor });
      store.forgeComments.insert(request, { ...record, message: message.id, note: null });
      this.threads.set(comment.thread, thread);
    });
  }

  reword(record: TakenComment, comment: ForgeComment): void {
    const { store } = this.collaborators;
    if (record.message !== null) {
      const message = store.threads.message(record.message);
      const body = this.textIn(message.thread, comment);
      if (body !== message.body) store.threads.reword(message, body, message.actor);
    } else if (record.note !== null) {
      store.notes.reword(this.look.request().task, record.note, textOf(comment, 'loose'));
    }
    if (record.isPraise !== isPraise(comment.body)) {
      store.forgeComments.update(record.id, { isPraise: !record.isPraise });
    }
  }

  /** The record goes too, so a comment that only fell between two pages comes in again. */
  withdraw({ id, message, note }: TakenComment): void {
    const { store } = this.collaborators;
    store.forgeComments.delete(id);
    if (message !== null) store.threads.withdraw(store.threads.message(message), SYSTEM);
    if (note !== null) store.notes.delete(this.look.request().task, note);
  }

  private textIn(thread: number, comment: ForgeComment): string {
    const lines = this.collaborators.store.threads.find(thread)?.lines;
    return textOf(comment, lines ? 'anchored' : 'loose');
  }

  /** Null for a whole file, a commit that cannot be had, or a line that is not in it. */
  private async anchor({ place }: ForgeComment): Promise<LineAnchor | null> {
    if (place?.line == null) return null;
    const { file, side, line, commit } = place;
    const { remote, signal } = this.look;
    if (!this.commits.has(commit)) {
      const { repository } = this.collaborators;
      this.commits.set(commit, await obtainCommit(repository, { remote, commit, signal }));
    }
    if (this.commits.get(commit) !== true) return null;
    try {
      const request = { file, side, line, head: commit };
      return await captureAnchor(this.collaborators, this.look.task(), request);
    } catch (error) {
      signal.throwIfAborted();
      // The words matter more than their place, and one odd path must not hold up the rest.
      if (!(error instanceof Refusal)) {
        this.collaborators.log.error('A comment from the forge could not be anchored', error);
      }
      return null;
    }
  }
}
