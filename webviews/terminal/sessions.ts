import type { TerminalSize } from '../../shared/link';
import type { TerminalView } from '../../shared/protocol/terminals';
import type { TerminalWish } from '../../shared/webview-messages';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';
import type { Platform, PlatformStorage } from '../platform/platform';
import { SHELL_PLACE } from './places';
import { type SessionCollaborators, TerminalSession } from './session';

const HELD_KEY = 'lazy:held-terminals';

interface Claim {
  terminal: string;
  size: TerminalSize;
}

/** The terminals of this page, which stay attached whatever tab or route it shows. */
export class TerminalSessions {
  /** Oldest first. It is another array whenever a session enters another phase. */
  readonly all = new Cell<readonly TerminalSession[]>([]);
  /** By task, the one that the Shell tab shows. */
  readonly chosen = new Cell<Record<string, TerminalSession>>({});
  /** A list that was read a moment ago may still name these. */
  private readonly forgotten = new Set<string>();
  private readonly collaborators: SessionCollaborators;

  constructor(connection: Connection, platform: Platform) {
    const tabs = new BroadcastChannel('lazy:terminals');
    tabs.onmessage = ({ data }: MessageEvent<Claim>) =>
      this.withId(data.terminal)?.yieldTo(data.size);
    const claim = (terminal: string, size: TerminalSize): void =>
      tabs.postMessage({ terminal, size } satisfies Claim);
    this.collaborators = { connection, platform, claim };

    // A pairing or a chat ends soon after its last viewer has left, so a reload attaches at once.
    for (const view of recallHeld(platform.tabStorage)) this.adopt(view).follow();
    this.all.subscribe(() => rememberHeld(platform.tabStorage, this.all.value));
  }

  open(task: string, wish: TerminalWish): TerminalSession {
    const session = new TerminalSession(this.collaborators, task, wish);
    void session.start();
    this.add(session);
    return session;
  }

  choose(session: TerminalSession): void {
    this.chosen.set({ ...this.chosen.value, [session.task]: session });
  }

  /** Ends it and takes it off the page. What became of a pairing or a chat stays to be read. */
  async close(session: TerminalSession): Promise<void> {
    const wasRunning = !session.isOver;
    const end = await session.close();
    if (wasRunning && session.kind !== 'shell' && end !== null)
      session.phase.set({ kind: 'ended', end });
    else this.forget(session);
  }

  /** Takes in the daemon's list, which has those of an earlier page, or of another tab. */
  reconcile(task: string, views: readonly TerminalView[]): void {
    const own = this.all.value.filter((session) => session.task === task);
    for (const session of own) {
      const view = views.find(({ id }) => id === session.view?.id);
      if (session.phase.value.kind !== 'unattached') continue;
      if (view === undefined) this.forget(session);
      else if (view.end !== null) session.phase.set({ kind: 'ended', end: view.end });
    }
    for (const view of views) {
      if (view.lifetime !== 'detached' || this.withId(view.id) || this.forgotten.has(view.id))
        continue;
      const there = own.filter(({ wish }) => wish.place === view.place);
      // It may be the one that this page is waiting for.
      if (there.some((each) => each.view === null && !each.isOver)) continue;
      if (view.place !== SHELL_PLACE) for (const each of there) if (each.isOver) this.forget(each);
      this.adopt(view);
    }
  }

  private adopt(view: TerminalView): TerminalSession {
    const wish = { kind: view.kind, place: view.place ?? SHELL_PLACE };
    const session = new TerminalSession(this.collaborators, view.task, wish);
    session.view = view;
    this.add(session);
    return session;
  }

  private add(session: TerminalSession): void {
    let { kind } = session.phase.value;
    session.phase.subscribe(() => {
      if (kind === session.phase.value.kind) return;
      ({ kind } = session.phase.value);
      this.all.set([...this.all.value]);
    });
    this.all.set([...this.all.value, session]);
  }

  private forget(session: TerminalSession): void {
    if (session.view !== null) this.forgotten.add(session.view.id);
    session.dispose();
    this.all.set(this.all.value.filter((each) => each !== session));
  }

  private withId(id: string): TerminalSession | undefined {
    return this.all.value.find(({ view }) => view?.id === id);
  }
}

function recallHeld(storage: PlatformStorage): TerminalView[] {
  return JSON.parse(storage.get(HELD_KEY) ?? '[]') as TerminalView[];
}

function rememberHeld(storage: PlatformStorage, sessions: readonly TerminalSession[]): void {
  const held = sessions.filter(
    ({ kind, phase }) =>
      kind !== 'shell' && ['attached', 'reconnecting'].includes(phase.value.kind),
  );
  storage.set(HELD_KEY, JSON.stringify(held.map(({ view }) => view)));
}
