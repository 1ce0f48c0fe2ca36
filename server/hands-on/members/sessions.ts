import type { Call } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { type Holder, holderProblem } from '../../../shared/task-actions';
import { unlessAborted } from '../../../shared/unless-aborted';
import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import type { JobQueue } from '../../jobs/queue';
import type { Environment } from '../../runner/environment';
import type { Task } from '../../store/task-table';
import { holdTaskUnless } from '../../tasks/hold-task';
import { startWaitingSyncs } from '../../tasks/pending-merge';
import { removeFolder } from '../../workspace/folder';
import type { Meetings } from '../pairing/meetings';
import { ACCESS_ENDED, mayUseTerminals } from '../terminals/openers';
import { memberFolder } from './homes';
import { discardRoom, openRoom, type RoomCollaborators } from './room';
import { whyNoSession } from './rules';
import { MemberSession, OPEN_ANOTHER } from './session';

export interface SessionCollaborators extends RoomCollaborators {
  configFile: ConfigFile;
  queue: JobQueue;
  meetings: Meetings;
  log: Log;
}

/** One terminal's share of a session. */
export interface Seat {
  session: MemberSession;
  environment: Environment;
  release: () => void;
}

type Stay = (environment: Environment) => Promise<void>;

/** The members' own environments. Each holds its task's lane for as long as it lasts. */
export class MemberSessions {
  private readonly open = new Map<TaskId, MemberSession>();

  constructor(private readonly collaborators: SessionCollaborators) {}

  /** Joins the member's session on a task, and begins one if they have none. */
  async enter(task: Task, holder: Holder, call: Call): Promise<Seat> {
    let found = this.open.get(task.id);
    // Its container may have gone since its last terminal closed.
    if (found?.isReady && this.collaborators.memberRooms.running(task.id) === null) {
      found.end(new Refusal('container_gone', 'Your container went away.', OPEN_ANOTHER));
    }
    while (found?.stopped.aborted) {
      await unlessAborted(found.over, call.signal);
      found = this.open.get(task.id);
    }
    if (found !== undefined && found.holder.member !== holder.member) {
      throw Refusal.from(holderProblem(task.code, found.holder));
    }
    const session = found ?? this.begin(task.id, holder, call);
    const release = session.takeSeat();
    try {
      const environment = await unlessAborted(session.ready, call.signal);
      session.stopped.throwIfAborted();
      return { session, environment, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  private begin(id: TaskId, holder: Holder, { progress }: Call): MemberSession {
    const { collaborators } = this;
    const { configFile } = collaborators;
    const lingerMs = (): number => configFile.read().config.member_terminals.linger * 1000;
    const whyNot = (task: Task): Problem | null => whyNoSession(collaborators, task, holder.member);
    const session = new MemberSession(holder, lingerMs, async (own, stay) => {
      const held = await holdTaskUnless(collaborators, id, whyNot, (task) =>
        this.hold(task, own, progress, stay),
      ).finally(() => this.open.delete(id));
      if (held.kind === 'refused') throw Refusal.from(held.problem);
    });
    this.open.set(id, session);
    return session;
  }

  private async hold(
    task: Task,
    session: MemberSession,
    progress: Call['progress'],
    stay: Stay,
  ): Promise<void> {
    const { collaborators } = this;
    const { store, meetings, configFile, log } = collaborators;
    const { holder, stopped: signal } = session;
    const { id } = task;
    signal.throwIfAborted();
    const plan = { config: configFile.require() };

    // As a meeting, it is ended by `lazy stop` and by a shutdown.
    await meetings.run(id, async (stopped) => {
      const onStop = (): void => session.end(stopRefusal(stopped.reason));
      const checkMember = (): void => {
        if (!mayUseTerminals(store, holder.member)) session.end(Refusal.from(ACCESS_ENDED));
      };
      stopped.addEventListener('abort', onStop);
      if (stopped.aborted) onStop();
      checkMember();
      signal.throwIfAborted();
      const stopListening = store.onChange((changes) => {
        if (changes.some(({ area }) => area === 'team')) checkMember();
      });
      store.memberSessions.open(id, holder);
      try {
        await stay(await openRoom(collaborators, { task, plan, progress, signal }));
      } finally {
        stopListening();
        stopped.removeEventListener('abort', onStop);
        await discardRoom(collaborators, id).catch((error: unknown) =>
          log.error(`A member's environment for ${task.code} was not removed`, error),
        );
        release(collaborators, id);
      }
    });
  }
}

/** Frees the tasks that the last daemon's members held. Call it once their containers are gone. */
export async function endLeftSessions(collaborators: SessionCollaborators): Promise<void> {
  const { store, queue, layout } = collaborators;
  const tasks = store.memberSessions.heldTasks();
  for (const id of tasks) release(collaborators, id);
  // The job that records a conversation reads it there first.
  const unread = (id: TaskId): boolean => queue.has(id, 'conversation');
  await Promise.all(
    tasks.filter((id) => !unread(id)).map((id) => removeFolder(memberFolder(layout, id))),
  );
}

function release(collaborators: SessionCollaborators, id: TaskId): void {
  collaborators.store.transaction(() => {
    collaborators.store.memberSessions.close(id);
    startWaitingSyncs(collaborators, id);
  });
}

function stopRefusal(reason: unknown): Refusal {
  const { code } = problemOf(reason);
  const cause = code === 'stopped' ? '"lazy stop"' : 'The daemon stopped, which';
  return new Refusal(code, `${cause} ended your environment.`, OPEN_ANOTHER);
}
