import type { Effort } from '../../shared/turn';
import { hasProfile, resolveProfile } from '../agents/profiles';
import type { Config } from '../config/schema';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

export interface AgentChoice {
  agent?: string | undefined;
  model?: string | undefined;
  effort?: Effort | undefined;
}

type Chosen = Pick<Task, 'agent' | 'model' | 'effort'>;

/** A task's agent, model and effort after a choice. Refuses an agent that is not configured. */
export function applyChoice(
  config: Config,
  task: Chosen & Pick<Task, 'type'>,
  choice: AgentChoice,
): Chosen {
  if (choice.agent !== undefined) resolveProfile(config, { agent: choice.agent, type: task.type });
  // A model that was chosen for one agent may mean nothing to the next.
  const changesAgent =
    choice.agent !== undefined && task.agent !== null && choice.agent !== task.agent;
  return {
    agent: choice.agent ?? task.agent,
    model: choice.model ?? (changesAgent ? null : task.model),
    effort: choice.effort ?? task.effort,
  };
}

/** As `applyChoice`, but a task that names no other agent takes its parent's, with its model. */
export function applyChoiceOrParents(
  store: Store,
  config: Config,
  task: Chosen & Pick<Task, 'type' | 'parent'>,
  choice: AgentChoice,
): Chosen {
  const chosen = applyChoice(config, task, choice);
  if (task.agent !== null || task.parent === null) return chosen;
  const { agent = null, model = null } = store.tasks.withCode(task.parent) ?? {};
  if (agent === null || !hasProfile(config, agent)) return chosen;
  if (chosen.agent !== null && chosen.agent !== agent) return chosen;
  return { ...chosen, agent, model: chosen.model ?? model };
}
