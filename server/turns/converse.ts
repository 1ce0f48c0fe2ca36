import type { Store } from '../store/store';
import type { NewTurn } from '../store/turn-table';
import { composePrompt, promptEntry, type PromptFacts } from './compose-prompt';
import { type AgentCollaborators, type AgentResult, runAgent } from './run-agent';
import type { TurnContext, Workplace } from './turn-context';

/** In characters: enough to pick the thread up, and small beside a model's context. */
const HISTORY = { total: 60_000, perEntry: 12_000 };

/** Gives the agent whatever is due, and records the turn's beginning once it has launched. */
export async function converse(
  collaborators: AgentCollaborators & { store: Store },
  context: TurnContext,
  workplace: Workplace,
  onLaunch: (turn: NewTurn) => void,
): Promise<AgentResult> {
  const { store } = collaborators;
  const { config, profile } = context.plan;
  const task = store.tasks.get(context.task.id);
  const { id } = task;

  const feedback = store.feedback.queued(id);
  const history = store.turns.recent(id, HISTORY);
  const facts: PromptFacts = {
    code: task.code,
    version: store.prompts.latest(id),
    knownVersion: store.turns.lastCompleted(id)?.promptVersion ?? null,
    lastTurn: store.turns.find(id, task.turnCount),
    history: null,
    unanswered: store.turns.unanswered(id),
    feedback,
  };
  const turn: NewTurn = {
    task: id,
    number: task.turnCount + 1,
    kind: 'work',
    agent: profile.name,
    model: task.model ?? profile.model,
    effort: task.effort ?? config.agent.effort ?? null,
    promptVersion: facts.version.version,
    commitBefore: workplace.head,
  };

  const recordLaunch = (): void => {
    store.transaction(() => {
      store.turns.begin(turn, promptEntry(facts));
      store.feedback.markDelivered(feedback, turn.number);
      store.tasks.update(id, {
        turnCount: turn.number,
        head: workplace.head,
        // From here on the task keeps its agent, even if the project's default changes.
        agent: store.tasks.get(id).agent ?? profile.name,
        finalNote: null,
        progress: null,
      });
    });
    onLaunch(turn);
  };
  const run = (session: string | null, launched: () => void): Promise<AgentResult> =>
    runAgent(collaborators, context, workplace, {
      turn: turn.number,
      prompt: composePrompt(session === null ? { ...facts, history } : facts),
      session,
      model: turn.model,
      effort: turn.effort,
      onLaunch: launched,
      onSession: (sessionId) => {
        if (store.tasks.get(id).session?.id === sessionId) return;
        store.tasks.update(id, { session: { id: sessionId, agent: profile.name } });
      },
    });

  const canResume = profile.harness.keepsSessions && task.session?.agent === profile.name;
  const session = canResume ? (task.session?.id ?? null) : null;
  const result = await run(session, recordLaunch);
  if (result.failure?.kind !== 'session_lost' || session === null) return result;

  store.tasks.update(id, { session: null });
  context.output.note("The agent's session is gone, so a new one starts from the task's history.");
  return run(null, () => undefined);
}
