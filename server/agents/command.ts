import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import { exitDetail } from './exit-detail';
import type { AgentFailure, Harness, HarnessRun, RunEnd, TurnLaunch } from './harness';
import { ReplyBuffer } from './reply-buffer';
import { modelVariables, turnVariables } from './turn-variables';

/** Any program as an agent: the prompt on stdin, the reply on stdout. */
export const command: Harness = {
  keepsSessions: false,
  defaults: { endpoint: null, credential: NO_CREDENTIAL },
  prepare: (turn) => Promise.resolve(turn).then(runOf),
};

function runOf(turn: TurnLaunch): HarnessRun {
  if (turn.profile.command === null) {
    throw new Refusal('invalid_config', 'A profile on the command harness needs a command.', {
      next: 'Add command = ["program", "argument"] to the profile in lazy.toml.',
    });
  }
  const systemPromptFile = `${turn.environment.paths.scratch}/system-prompt.md`;
  const reply = new ReplyBuffer();
  return {
    request: {
      command: turn.profile.command,
      env: {
        ...turnVariables(turn),
        ...modelVariables(turn),
        LAZY_SYSTEM_PROMPT_FILE: systemPromptFile,
      },
      stdin: turn.prompt,
      files: { [systemPromptFile]: turn.systemPrompt },
    },
    read(chunk) {
      reply.append(chunk);
      const output = { kind: 'output', text: chunk } as const;
      return turn.kind === 'ask' ? [output, { kind: 'answer', text: chunk }] : [output];
    },
    finish: (end) => ({ reply: reply.text(), usage: null, model: null, failure: failureOf(end) }),
  };
}

function failureOf(end: RunEnd): AgentFailure | null {
  const detail = exitDetail('Its program', end);
  if (end.exit.kind === 'signalled') return { kind: 'crash', detail };
  if (end.exit.code === 0) return null;
  return end.upstreamFailure ?? { kind: 'failed', detail };
}
