import { type Command, Option } from 'commander';
import { type Effort, EFFORTS } from '../../../shared/turn';

export interface AgentOptions {
  agent?: string;
  model?: string;
  effort?: Effort;
}

export function withAgentOptions(command: Command): Command {
  return command
    .option('--agent <profile>', 'the agent profile, for this and later turns')
    .option('--model <model>', 'the model, for this and later turns')
    .addOption(new Option('--effort <level>', 'how hard the model thinks').choices(EFFORTS));
}

export function agentChoice({ agent, model, effort }: AgentOptions): AgentOptions {
  return { agent, model, effort };
}
