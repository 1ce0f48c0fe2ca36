import { type Command, Option } from 'commander';

export interface SummaryOptions {
  summarize?: boolean;
  agent?: string;
  model?: string;
}

export function withSummaryOptions(command: Command, what: string): Command {
  const choice = (flags: string, description: string): Option =>
    new Option(flags, `${description}; implies --summarize`).implies({ summarize: true });
  return command
    .option('--summarize', `have an agent write ${what}, which spends tokens`)
    .addOption(choice('--agent <profile>', "the agent profile (default: the project's)"))
    .addOption(choice('--model <model>', "the model (default: the profile's)"));
}
