import { stringify } from 'smol-toml';
import { READING_KINDS } from '../../../shared/turn';
import type { SpawnRequest } from '../../runner/environment';
import type { Launch } from '../harness';
import nestedInstructions from '../nested-instructions.md?raw';
import { turnVariables } from '../turn-variables';
import { effortFor } from './effort';
import judgeHook from './judge-hook.cjs?raw';
import { sandboxOf, settingsOf } from './settings';
import start from './start.sh?raw';

export function serverRequest(turn: Launch): SpawnRequest {
  return request(turn, ['app-server']);
}

export function terminalRequest(turn: Launch): SpawnRequest {
  const { session, model } = turn;
  const effort = effortFor(model, turn.effort);
  return request(turn, [
    ...(session === null ? [] : [READING_KINDS.includes(turn.kind) ? 'fork' : 'resume', session]),
    ...['--no-daemon', '--dangerously-bypass-hook-trust'],
    // A session remembers these, and only a flag overrides that.
    ...[`--sandbox=${sandboxOf(turn)}`, '--ask-for-approval=never'],
    ...(model === null ? [] : [`--model=${model}`]),
    ...(effort === null ? [] : [`--config=model_reasoning_effort=${effort}`]),
  ]);
}

function request(turn: Launch, args: string[]): SpawnRequest {
  const { paths } = turn.environment;
  const home = `${paths.home}/.codex`;
  const scriptFile = `${paths.scratch}/start-codex.sh`;
  const systemPromptFile = `${paths.scratch}/system-prompt.md`;
  const hookFile = `${paths.scratch}/codex-judge-hook.cjs`;
  return {
    command: ['sh', scriptFile, systemPromptFile, ...(turn.profile.command ?? ['codex']), ...args],
    // A profile cannot move the home, or lazy's settings could overwrite a person's own.
    env: { RUST_LOG: 'off', ...turnVariables(turn), CODEX_HOME: home },
    files: {
      [scriptFile]: start,
      [systemPromptFile]: `${turn.systemPrompt.trimEnd()}\n\n${nestedInstructions}`,
      [hookFile]: judgeHook,
      [`${home}/config.toml`]: stringify(settingsOf(turn, hookFile)),
    },
  };
}
