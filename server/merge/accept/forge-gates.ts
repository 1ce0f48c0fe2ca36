import type { CiCheck } from '../../../shared/forge';
import type { BranchName, CommitId } from '../../../shared/ids';
import { oneLine } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import type { ConfigFile } from '../../config/config-file';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';

/** What the forge has to say to the gates. */
export interface ForgeFacts {
  /** At the task's head, if it has an open request. */
  checks: readonly CiCheck[];
  /** Set only for a task that would be merged here, and not through a request. */
  protectsTarget: boolean;
  warnings: readonly string[];
}

export const NO_FORGE_FACTS: ForgeFacts = { checks: [], protectsTarget: false, warnings: [] };

/** A preview makes do with what is stored when the forge is away. An accept of a request does not. */
export type GatePurpose = 'preview' | 'accept';

export interface ForgeGates {
  factsOf(task: Task, head: CommitId, purpose: GatePurpose): Promise<ForgeFacts>;
}

/** The request through which the task would be merged. Null if lazy would merge it itself. */
export function requestToMerge(configFile: ConfigFile, { pullRequest }: Task): PullRequest | null {
  const hasForge = configFile.read().config.remote.driver !== 'local';
  return hasForge && pullRequest?.state === 'open' ? pullRequest : null;
}

export function ciProblem(task: string, checks: readonly CiCheck[]): Problem | null {
  const named = (state: CiCheck['state']): string[] =>
    checks.filter((check) => check.state === state).map(({ name }) => oneLine(name));
  const [failed, pending] = [named('failed'), named('pending')];
  if (failed.length + pending.length === 0) return null;
  const params = { task, allowCiIssues: true };
  const alternatives = [{ title: 'Accept anyway', method: 'lazy/merge/accept', params }];
  if (failed.length === 0) {
    return {
      code: 'ci_pending',
      message: `CI has not finished on ${task}: ${someNames(pending)}.`,
      remedy: {
        next: 'Accept again when it has, or accept with --allow-ci-issues.',
        command: `lazy accept ${task}`,
        action: { title: 'Look again', method: 'lazy/forge/refresh', params: { task } },
        alternatives,
      },
    };
  }
  return {
    code: 'ci_failed',
    message: `CI has failed on ${task}: ${someNames(failed)}.`,
    remedy: {
      next: 'Have the agent fix it, or accept with --allow-ci-issues.',
      command: `lazy unblock ${task}`,
      action: { title: 'Send feedback', method: 'lazy/turns/unblock', params: { task } },
      alternatives,
    },
  };
}

export function protectedOnForge(task: string, target: BranchName): Problem {
  return {
    code: 'forge_protected',
    message: `The forge protects ${target}, so ${task} can land there only through a pull request.`,
    remedy: {
      next: 'Submit it, then accept it or have it merged on the forge.',
      command: `lazy submit ${task}`,
      action: { title: 'Submit', method: 'lazy/forge/submit', params: { task } },
    },
  };
}
