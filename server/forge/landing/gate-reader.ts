import { setTimeout as delay } from 'node:timers/promises';
import type { CiCheck } from '../../../shared/forge';
import type { BranchName, CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import {
  type ForgeFacts,
  type ForgeGates,
  type GatePurpose,
  NO_FORGE_FACTS,
  requestToMerge,
} from '../../merge/accept/forge-gates';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Forges } from '../forges';
import { connectFor } from './connect-for';

/** How long local work waits for an answer. One that comes later is remembered for the next time. */
const PATIENCE_MS = 3000;

const NOT_BEGUN: CiCheck = {
  name: 'no check of its newest commit has begun',
  state: 'pending',
  url: null,
};

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  forges: Forges;
}

/** Asks the forge what the gates of an accept need to know. */
export class GateReader implements ForgeGates {
  /** Questions that are still out, so that a forge that hangs is waited for once and not by everyone. */
  private readonly overdue = new Set<string>();

  constructor(private readonly collaborators: Collaborators) {}

  factsOf(task: Task, head: CommitId, purpose: GatePurpose): Promise<ForgeFacts> {
    const request = requestToMerge(this.collaborators.configFile, task);
    if (request !== null) return this.ciOf(request, head, purpose);
    return task.parent === null ? this.protectionOf(task.target) : Promise.resolve(NO_FORGE_FACTS);
  }

  private async ciOf(
    request: PullRequest,
    head: CommitId,
    purpose: GatePurpose,
  ): Promise<ForgeFacts> {
    const ask = async (): Promise<ForgeFacts['checks']> => {
      const { forge } = await connectFor(this.collaborators.forges, request);
      return forge.checks(head).catch(async (error: unknown) => {
        // A forge may refuse to speak of a commit that it has not been sent.
        if (!(error instanceof Refusal) || !NO_SUCH_COMMIT.includes(error.code)) throw error;
        if ((await forge.getRequest(request.number)).head === head) throw error;
        return [];
      });
    };
    const fresh = purpose === 'accept' ? await ask() : await this.briefly(`ci ${request.id}`, ask);
    const { ci } = request;
    const checks = fresh ?? (ci?.head === head ? ci.checks : []);
    const warnings = [];
    if (fresh === null) warnings.push('The forge did not answer, so CI is as it was last seen.');
    const { pullRequests } = this.collaborators.store;
    if (checks.length > 0) pullRequests.noteChecks(request.id);
    // Or an accept just after a push would get in ahead of the checks that failed the head before.
    const isEarly = checks.length === 0 && pullRequests.hasHadChecks(request.id);
    return { checks: isEarly ? [NOT_BEGUN] : checks, protectsTarget: false, warnings };
  }

  private async protectionOf(target: BranchName): Promise<ForgeFacts> {
    const { store, forges } = this.collaborators;
    const found = await forges.locate().catch(unanswered);
    const key = found && `${found.location.apiUrl} ${found.location.repository}`;
    const ask = async (repository: string): Promise<boolean | null> => {
      const connection = await forges.connect();
      const answer = (await connection?.forge.isProtected(target)) ?? null;
      if (answer !== null) store.forgeBranches.remember(repository, target, answer);
      return answer;
    };
    const isProtected =
      key === null
        ? null
        : ((await this.briefly(`${key} ${target}`, () => ask(key))) ??
          store.forgeBranches.isProtected(key, target));
    const unknown = `The forge has not said whether it protects ${target}. If it does, it will reject a push of this accept.`;
    return {
      checks: [],
      protectsTarget: isProtected === true,
      warnings: isProtected === null ? [unknown] : [],
    };
  }

  /** Null unless the answer comes soon. */
  private async briefly<T>(question: string, ask: () => Promise<T>): Promise<T | null> {
    if (this.overdue.has(question)) return null;
    const answered = new AbortController();
    const answer = ask()
      .catch(unanswered)
      .finally(() => {
        this.overdue.delete(question);
        answered.abort();
      });
    const givenUp = delay(PATIENCE_MS, null, { signal: answered.signal }).then(
      () => (this.overdue.add(question), null),
      () => answer,
    );
    return Promise.race([answer, givenUp]);
  }
}

const NO_SUCH_COMMIT = ['forge_not_found', 'forge_refused'];

/** Doctor and the request's own state say what is wrong, and a gate only needs to know that it is. */
function unanswered(error: unknown): null {
  if (error instanceof Refusal) return null;
  throw error;
}
