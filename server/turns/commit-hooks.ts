import { randomUUID } from 'node:crypto';
import type { RepoPath } from '../../shared/ids';
import { LIMITS } from '../../shared/limits';
import { plainText } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { Variables } from '../home/pick-environment';
import type { SpawnRequest } from '../runner/environment';
import script from './commit-hooks.sh?raw';
import type { LiveTurn } from './live-turns';
import { describeEnd, runScript, type ScriptEnd, succeeded } from './script';

/** Where hooks run, and who hears of it: an agent's turn, or a person's commit. */
export interface HookSite extends Pick<LiveTurn, 'task' | 'output' | 'signal' | 'touch'> {
  workplace: Pick<LiveTurn['workplace'], 'environment' | 'workspace'>;
}

export interface HookRun {
  /** As the environment sees it. */
  folder: string;
  /** What is about to be committed. */
  tree: string;
  message: string;
  env: Variables;
  timeoutSeconds: number;
}

export interface HookResult {
  message: string;
  /** The files that a hook staged. */
  staged: RepoPath[];
}

/** For lazy's own steps around the hooks. */
const STEP_TIMEOUT_MS = 300_000;

/** Runs pre-commit and commit-msg where the agent runs. The environment must not be paused. */
export async function runCommitHooks(turn: HookSite, run: HookRun): Promise<HookResult> {
  const { environment } = turn.workplace;
  const work = `${environment.paths.scratch}/commit-${randomUUID()}`;
  const step = (name: string, ...args: string[]): SpawnRequest => ({
    command: ['sh', '-c', script, 'lazy-commit', name, work, ...args],
    env: { ...run.env, GIT_EDITOR: ':' },
  });

  try {
    await runStep(turn, {
      ...step('stage', run.tree),
      files: { [`${work}/message`]: run.message },
    });
    for (const hook of ['pre-commit', 'commit-msg']) {
      const end = await runScript(environment, step('run', run.folder, hook), {
        timeoutMs: run.timeoutSeconds * 1000,
        signal: turn.signal,
        onOutput: (text) => {
          turn.touch();
          turn.output.write(text);
        },
      });
      if (!succeeded(end)) throw hookFailed(hook, end, run.timeoutSeconds);
    }
    const [message = '', ...staged] = (await runStep(turn, step('collect', run.tree))).split('\0');
    return { message: environment.masker().text(message), staged: staged.slice(0, -1) };
  } finally {
    await runStep(turn, { command: ['rm', '-rf', work] }).catch(() => {
      // The folder ends with the environment in any case.
    });
  }
}

/** Resolves to what the step printed. */
async function runStep({ workplace, signal }: HookSite, request: SpawnRequest): Promise<string> {
  let output = '';
  const end = await runScript(workplace.environment, request, {
    timeoutMs: STEP_TIMEOUT_MS,
    signal,
    onOutput: () => undefined,
    onVerbatim: (text) => {
      if (output.length <= 2 * LIMITS.text) output += text;
    },
  });
  const isTooLong = output.length > 2 * LIMITS.text;
  if (succeeded(end) && !isTooLong) return output;
  const cause = isTooLong ? 'they left too much to read' : `git ${describeEnd(end)}`;
  const message = `The commit hooks could not be run to the end: ${cause}. Nothing was committed.`;
  throw new Refusal('commit_hooks_unusable', message + (isTooLong ? '' : quoteOutput(end)), {
    next: 'Commit again. If this repeats, tell the reviewer, who can set git.run_hooks = false.',
  });
}

function hookFailed(hook: string, end: ScriptEnd, seconds: number): Refusal {
  const isLate = end.exit.kind === 'timed_out';
  const outcome = isLate ? `timed out after ${seconds} s` : describeEnd(end);
  return new Refusal(
    isLate ? 'commit_hook_timed_out' : 'commit_hook_failed',
    `The ${hook} hook ${outcome}, so nothing was committed.${quoteOutput(end)}`,
    {
      next: isLate
        ? 'Commit again once the cause is gone, or ask the reviewer to raise git.hook_timeout.'
        : 'Correct what it reports, then commit again; any files that it fixed stay fixed. If it lacks a tool, tell the reviewer. Do not disable it.',
    },
  );
}

function quoteOutput({ tail }: ScriptEnd): string {
  const text = plainText(tail).trim();
  return text === '' ? '' : ` Its output ended:\n${text}`;
}
