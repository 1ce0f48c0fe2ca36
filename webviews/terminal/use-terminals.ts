import { useLayoutEffect } from 'preact/hooks';
import type { TerminalView } from '../../shared/protocol/terminals';
import { type Problem, problemOf, problemText } from '../../shared/refusal';
import type { TerminalKind } from '../../shared/terminal';
import type { TerminalWish } from '../../shared/webview-messages';
import { type Services, useServices } from '../app/services';
import { useCell } from '../data/cell';
import { useReview, useTaskRead } from '../review/task-scope';
import type { TerminalSession } from './session';

export interface TaskTerminals {
  /** Those that this page can show. In an editor there are none. */
  sessions: TerminalSession[];
  /** Those that another program shows. */
  others: TerminalView[];
  refusals: Partial<Record<TerminalKind, Problem>>;
  /** For a button that would open one. */
  whyNot: (kind: TerminalKind) => string | null;
  /** Null in an editor, which opens it in a terminal of its own. */
  open: (wish: TerminalWish) => TerminalSession | null;
}

export function useTerminals(): TaskTerminals {
  const { terminals, platform } = useServices();
  const { editor } = platform;
  const { code } = useReview();
  const listed = useTaskRead('lazy/terminals/list').value;
  const all = useCell(terminals.all);
  useLayoutEffect(() => {
    if (listed !== undefined && editor === null) terminals.reconcile(code, listed.terminals);
  }, [listed, all]);
  const refusals = listed?.refusals ?? {};
  return {
    sessions: all.filter(({ task }) => task === code),
    others: (listed?.terminals ?? []).filter((view) => editor || view.lifetime === 'connection'),
    refusals,
    whyNot(kind) {
      const problem = refusals[kind];
      return problem ? problemText(problem) : null;
    },
    open(wish) {
      if (editor === null) return terminals.open(code, wish);
      editor.openTerminal(code, wish);
      return null;
    },
  };
}

export interface PlacedTerminal {
  /** For a `TerminalPanel`. It is found again after a reload. Always null in an editor. */
  session: TerminalSession | null;
  /** Why no shell can be opened. */
  whyNot: string | null;
  /** Opens a shell here, after closing the one that was. */
  open: (wish: Pick<TerminalWish, 'run' | 'title'>) => Promise<void>;
}

/** The one shell of this task at `place`. */
export function useTerminalAt(place: string): PlacedTerminal {
  const services = useServices();
  const { sessions, whyNot, open } = useTerminals();
  const session = sessions.findLast(({ wish }) => wish.place === place) ?? null;
  return {
    session,
    whyNot: whyNot('shell'),
    async open(wish) {
      if (session !== null) await replaceTerminal(services, session, { ...wish, place });
      else open({ ...wish, place });
    },
  };
}

/** Whether it is closed. If not, a toast says why. */
export async function closeTerminal(
  { terminals, toast }: Services,
  session: TerminalSession,
): Promise<boolean> {
  try {
    await terminals.close(session);
    return true;
  } catch (error) {
    toast.set({ text: `${session.title} is still open. ${problemOf(error).message}` });
    return false;
  }
}

const beingReplaced = new WeakSet<TerminalSession>();

/** The old one ends first, since it may hold a port that the new one wants. */
export async function replaceTerminal(
  services: Services,
  old: TerminalSession,
  wish: TerminalWish,
): Promise<void> {
  const { terminals } = services;
  // A double click must not run it twice.
  if (beingReplaced.has(old)) return;
  beingReplaced.add(old);
  const wasChosen = terminals.chosen.value[old.task] === old;
  if (await closeTerminal(services, old)) {
    const session = terminals.open(old.task, wish);
    if (wasChosen) terminals.choose(session);
  }
  beingReplaced.delete(old);
}
