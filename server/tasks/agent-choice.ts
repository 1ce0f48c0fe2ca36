import type { Effort } from '../../shared/turn';
import { resolveProfile } from '../agents/profiles';
import type { Config } from '../config/schema';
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
