import type { Effort } from '../../shared/turn';
import { hasProfile, profileNameOf, resolveProfile } from '../agents/profiles';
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
  const changesAgent = choice.agent !== undefined && choice.agent !== profileNameOf(config, task);
  return {
    agent: choice.agent ?? task.agent,
    model: choice.model ?? (changesAgent ? null : task.model),
    effort: choice.effort ?? task.effort,
  };
}

/** A task that names no agent takes its parent's, and with it the parent's model. */
export function withParentsAgent<Child extends Chosen & Pick<Task, 'parent'>>(
  store: Store,
  config: Config,
  task: Child,
): Child {
  if (task.agent !== null || task.parent === null) return task;
  const { agent = null, model = null } = store.tasks.withCode(task.parent) ?? {};
  if (agent === null || !hasProfile(config, agent)) return task;
  return { ...task, agent, model: task.model ?? model };
}
