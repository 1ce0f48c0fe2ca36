import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { unlessAborted } from '../../../shared/unless-aborted';
import { resolveProfile } from '../../agents/profiles';
import { findTask } from '../../tasks/find-task';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { writeUnfinishedMerge } from '../../turns/prepare-merge';
import type { Meter } from '../../usage/limits/meter';
import type { EntryCollaborators } from '../enter-task';
import { provideWorktree } from '../provide-worktree';
import { briefing, type BriefingCollaborators } from './briefing';
import { type Hold, type HoldCollaborators, withTaskHeld } from './hold';
import { beginWithoutTask, findConversation, keepConversation } from './kept';
import { occupy } from './occupy';
import hostRules from './prompts/host.md?raw';
import mergeOnHost from './prompts/merge-on-host.md?raw';
import { recordConversation } from './record';
import { onHostOf, whyNoMeeting } from './rules';

/** How long a client that has been told to stop has to end its program. */
const GRACE_MS = 5000;

type Collaborators = HoldCollaborators &
  BriefingCollaborators &
  EntryCollaborators & { meter: Meter };
type Begun = Result<'lazy/pairing/begin'>;
type Seat = Begun & { stopped: AbortSignal };

/** Pairings whose agent a client runs itself, on this machine. */
export class HostPairings {
  private readonly open = new Map<number, Seat & { leave: (_: null) => Promise<number | null> }>();

  constructor(private readonly collaborators: Collaborators) {}

  async begin(params: Params<'lazy/pairing/begin'>, call: Call): Promise<Begun> {
    const { collaborators } = this;
    if (params.task === undefined) return beginWithoutTask(collaborators, params, call);
    const found = findTask(collaborators.store, params.task);
    const problem = whyNoMeeting(collaborators, found, 'pair_on_host');
    if (problem !== null) throw Refusal.from(problem);
    collaborators.meter.requireRoom(found);
    await provideWorktree(collaborators, found.code, call);

    const seat = await occupy((offer: (seat: Seat) => Promise<null>) =>
      withTaskHeld(collaborators, found.id, 'pair_on_host', call, (hold) =>
        this.meet(hold, params.variables, call, offer),
      ),
    );
    const { conversation, task, command, folder, stopped } = seat;
    this.open.set(conversation, seat);
    const endSoon = (): void => void setTimeout(() => this.endUnasked(conversation), GRACE_MS);
    if (stopped.aborted) endSoon();
    else stopped.addEventListener('abort', endSoon);
    return { conversation, task, command, folder };
  }

  /** Resolves when the client has to end its program. */
  async stopped(id: number, { signal }: Call): Promise<Problem> {
    const stopped = this.open.get(id)?.stopped;
    if (stopped === undefined) {
      throw new Refusal('not_pairing', `Conversation ${id} holds no task.`, {
        next: 'See where the tasks stand.',
        command: 'lazy list',
      });
    }
    const told = new Promise((resolve) => stopped.addEventListener('abort', resolve));
    if (!stopped.aborted) await unlessAborted(told, signal);
    return problemOf(stopped.reason);
  }

  /** Repeatable, also with a later daemon. */
  async end(id: number): Promise<Result<'lazy/pairing/end'>> {
    const { store } = this.collaborators;
    const conversation = findConversation(store, id);
    if (conversation.task === null) {
      return { turn: null, isKept: await keepConversation(store, conversation) };
    }
    const leaving = this.open.get(id)?.leave(null);
    const turn = await (leaving?.finally(() => this.open.delete(id)) ?? conversation.turn);
    return { turn, isKept: turn !== null };
  }

  /** For a client that has gone without a word. */
  endUnasked(id: number): void {
    const { store, log } = this.collaborators;
    const end = async (): Promise<unknown> =>
      store.conversations.find(id)?.endedAt === null && this.end(id);
    end().catch((error: unknown) => log.error(`Conversation ${id} was not recorded`, error));
  }

  /**
   * The agent's session is not carried over, since the agent can write to its file, which holds
   * settings as well as words. The person's is not carried back, since it may hold their own files.
   */
  private async meet(
    { task, open, stopped }: Hold,
    variables: Record<string, string>,
    { progress }: Call,
    offer: (seat: Seat) => Promise<null>,
  ): Promise<number | null> {
    const { collaborators } = this;
    const { store, configFile, environments, layout, workspaceOf } = collaborators;
    const profile = resolveProfile(configFile.require(), task);
    const workspace = workspaceOf(task);
    const folder = workspace.path;
    const session = randomUUID();
    const file = join(layout.taskFolder(task.id), 'pairing.md');
    const command = onHostOf(
      profile,
      task,
    )({
      session,
      briefing: file,
      folder,
    });
    const commitBefore = await workspace.branchHead();
    await noticeHandCommits(collaborators, task.id, commitBefore);
    if (store.syncs.unfinishedMerge(task.id) !== null) {
      await environments.whilePaused(task.id, () =>
        writeUnfinishedMerge(store, task, workspace, progress),
      );
    }
    await mkdir(layout.taskFolder(task.id), { recursive: true });
    await writeFile(file, await briefing(collaborators, task, hostRules, 'history', mergeOnHost));

    const conversation = open({
      ...{ agent: profile.name, harness: profile.harnessName, model: null, effort: null },
      ...{ since: Date.now(), session, host: { folder, variables }, commitBefore },
    });
    await offer({ conversation: conversation.id, task: task.code, command, folder, stopped });
    await rm(file, { force: true });
    return recordConversation(collaborators, task.id, conversation, { heard: null, cause: null });
  }
}
