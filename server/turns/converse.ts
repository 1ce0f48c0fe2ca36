import type { Actor } from '../../shared/call';
import { type Effort, READING_KINDS, type TurnKind } from '../../shared/turn';
import { briefLine } from '../agents/brief-line';
import { sumUsage } from '../agents/sum-usage';
import type { Store } from '../store/store';
import type { Entry, NewTurn } from '../store/turn-table';
import { type AgentCollaborators, type AgentResult, runAgent } from './run-agent';
import type { TurnContext, Workplace } from './turn-context';

/** In characters: enough to pick the thread up, and small beside a model's context. */
export const HISTORY = { total: 60_000, perEntry: 12_000 };

/** One prompt for the agent. */
export interface Exchange {
  kind: TurnKind;
  effort: Effort | null;
  /** `own` continues the task's session if it can. `apart` neither uses nor replaces it. */
  session: 'own' | 'apart';
  promptVersion: number;
  /** `history` is null when the agent has its session. */
  compose(history: Entry[] | null): string | Promise<string>;
  entry: { actor: Actor; content: string };
  /** Runs in the transaction that records the turn's beginning. */
  record(turn: NewTurn): void;
  onLaunch(turn: NewTurn): void;
  onAnswer?: ((text: string) => void) | undefined;
}

/** Runs one turn, and records its beginning once the agent has launched. */
export async function converse(
  collaborators: AgentCollaborators & { store: Store },
  context: TurnContext,
  workplace: Workplace,
  exchange: Exchange,
): Promise<AgentResult & { hadSession: boolean }> {
  const { store } = collaborators;
  const { profile } = context.plan;
  const task = store.tasks.get(context.task.id);
  const { id } = task;
  const { kind, effort, promptVersion } = exchange;
  const history = store.turns.recent(id, HISTORY);
  const turn: NewTurn = {
    ...{ task: id, number: task.turnCount + 1, kind, effort, promptVersion },
    agent: profile.name,
    model: task.model ?? profile.model,
    commitBefore: workplace.head,
    payer: context.plan.payer,
  };

  const canResume =
    exchange.session === 'own' &&
    profile.harness.keepsSessions &&
    task.session?.agent === profile.name;

  const recordLaunch = (): void => {
    store.transaction(() => {
      store.turns.begin(turn, exchange.entry);
      // From here on the task keeps its agent, even if the project's default changes.
      const agent = store.tasks.get(id).agent ?? profile.name;
      store.tasks.update(id, { turnCount: turn.number, agent });
      // A session that misses this turn's work must not be taken up again later.
      if (!canResume && !READING_KINDS.includes(kind)) store.tasks.update(id, { session: null });
      exchange.record(turn);
    });
    exchange.onLaunch(turn);
  };
  const run = async (session: string | null, onLaunch: () => void): Promise<AgentResult> =>
    runAgent(collaborators, context, workplace, {
      ...{ turn: turn.number, kind, model: turn.model, effort, session, onLaunch },
      prompt: await exchange.compose(session === null ? history : null),
      onAnswer: exchange.onAnswer,
      onSession: (sessionId) => {
        // A session that began with a question holds none of the work.
        const isTheWriters = session !== null || !READING_KINDS.includes(kind);
        if (!isTheWriters || store.tasks.get(id).session?.id === sessionId) return;
        store.tasks.update(id, { session: { id: sessionId, agent: profile.name } });
      },
    });

  const masker = workplace.environment.masker();
  context.output.note(`Prompt: ${briefLine(exchange.entry.content, (text) => masker.text(text))}`);
  const session = canResume ? (task.session?.id ?? null) : null;
  const result = await run(session, recordLaunch);
  if (result.failure?.kind !== 'session_lost' || session === null) {
    return { ...result, hadSession: session !== null };
  }

  store.tasks.update(id, { session: null });
  context.output.note("The agent's session is gone, so a new one starts from the task's history.");
  const afresh = await run(null, () => undefined);
  // A history can grow too long in the middle of a turn, after tokens were spent.
  return {
    ...afresh,
    usage: afresh.usage && sumUsage(result.usage, afresh.usage),
    hadSession: false,
  };
}
