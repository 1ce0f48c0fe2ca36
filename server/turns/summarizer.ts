import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call } from '../../shared/call';
import { type SummaryId, summaryId } from '../../shared/owner';
import { plainText } from '../../shared/plain-text';
import type { SummaryWish, WrittenSummary } from '../../shared/protocol/summaries';
import { Refusal } from '../../shared/refusal';
import { unlessAborted } from '../../shared/unless-aborted';
import type { Log } from '../home/log';
import type { Environment } from '../runner/environment';
import { payerOf } from '../tasks/payer';
import { removeFolder } from '../workspace/folder';
import { problemOfFailure } from './failure-policy';
import systemPrompt from './prompts/system-summary.md?raw';
import type { ReadingRoomCollaborators } from './reading-room';
import { type AgentCollaborators, type AgentResult, runProcess } from './run-agent';
import { type PlanningCollaborators, planTurn, type TurnPlan } from './turn-plan';

interface Collaborators
  extends
    Pick<ReadingRoomCollaborators, 'store' | 'layout' | 'readers' | 'runnerFor' | 'supervisor'>,
    AgentCollaborators,
    PlanningCollaborators {
  log: Log;
}

const SUBJECT = 'The summary';

const NEXT_STEPS: Record<string, string> = {
  auth_failed: "Check the credential of the agent's profile, then try again.",
  agent_misconfigured: 'Correct its model or its profile in lazy.toml, then try again.',
  out_of_memory: 'Raise docker.memory in lazy.toml, then try again.',
  watchdog: 'If it needs longer, raise agent.watchdog_output_timeout_ms in lazy.toml.',
};
const OTHERWISE = 'Try again, or choose another agent.';

/** Has an agent answer one prompt outside any task: an ask with no files, no session and no record. */
export class Summarizer {
  private ready: Promise<unknown> = Promise.resolve();

  /** Asked for late, since this is one of them. */
  constructor(private readonly collaborators: () => Collaborators) {}

  /** Recovery removes every container of the project, so none may start before it has. */
  openAfter(recovery: Promise<unknown>): void {
    const { layout, log } = this.collaborators();
    this.ready = recovery
      .then(() => removeFolder(layout.summaries))
      .catch((error: unknown) => log.error("The last daemon's summaries were not removed", error));
  }

  /** The caller pays, and it ends when they hang up. */
  async write(prompt: string, wish: SummaryWish, call: Call): Promise<WrittenSummary> {
    const collaborators = this.collaborators();
    const { store, configFile, meter } = collaborators;
    const agent = wish.agent ?? configFile.require().agent.agent_id;
    const plan = planTurn(collaborators, { agent, type: 'task' }, payerOf(call.actor));
    meter.requireDailyRoom(SUBJECT);
    await unlessAborted(this.ready, call.signal);

    const { signal } = call;
    const owner = summaryId(randomBytes(4).toString('hex'));
    const model = wish.model ?? plan.profile.model;
    const ignore = (): void => undefined;
    const result = await inEmptyRoom(collaborators, { owner, plan, call }, (environment) => {
      call.progress({ kind: 'step', step: 'launch', message: `Asking ${agent} for a summary` });
      const occasion = { owner, taskCode: null, environment, systemPrompt, plan, signal };
      return runProcess(
        collaborators,
        { ...occasion, print: ignore, onGrant: ignore },
        {
          ...{ kind: 'ask', turn: null, session: null, onLaunch: ignore, onSession: ignore },
          // The material spans all tasks, so the variables of all are hidden.
          prompt: store.memories.masker().text(prompt),
          model,
          effort: plan.config.agent.effort ?? null,
        },
      );
    });
    signal.throwIfAborted();
    return { text: summaryIn(result, plan), agent, model: result.model ?? model };
  }
}

function summaryIn({ reply, failure }: AgentResult, { profile }: TurnPlan): string {
  if (failure !== null) {
    if ('problem' in failure) throw Refusal.from(failure.problem);
    // Its remedies are for a task, which can be resumed.
    const { code, message } = problemOfFailure(failure, { ...profile, code: SUBJECT });
    throw new Refusal(code, message, { next: NEXT_STEPS[code] ?? OTHERWISE });
  }
  const text = plainText(reply).trim();
  if (text !== '') return text;
  throw new Refusal('empty_summary', `The agent ${profile.name} gave no summary.`, {
    next: OTHERWISE,
  });
}

async function inEmptyRoom<T>(
  { store, layout, readers, runnerFor, supervisor, log }: Collaborators,
  { owner, plan: { config }, call }: { owner: SummaryId; plan: TurnPlan; call: Call },
  work: (environment: Environment) => Promise<T>,
): Promise<T> {
  const { progress, signal } = call;
  const runner = await runnerFor(config).prepare(progress, signal);
  if (config.runner.type !== 'host') {
    store.facts.set('engine_in_use', config.runner.type);
    progress({ kind: 'step', step: 'container', message: 'Starting the container' });
  }
  // A colon would split the path where it is mounted.
  const folder = join(layout.summaries, owner.replace(':', '-'));
  const paths = {
    worktree: join(folder, 'empty'),
    home: join(folder, 'home'),
    cache: join(folder, 'cache'),
  };
  try {
    await Promise.all(Object.values(paths).map((path) => mkdir(path, { recursive: true })));
    const { environment } = await readers.acquire({
      ...{ task: owner, runner, network: config.runner.network, idleTimeoutMs: 0, signal },
      spec: () =>
        Promise.resolve({
          ...{ project: layout.id, task: owner, purpose: 'reader' },
          ...{ ...paths, supervisor, gitMounts: [] },
        }),
    });
    return await work(environment);
  } finally {
    await readers
      .destroy(owner)
      .then(() => removeFolder(folder))
      // The summary stands, and the next daemon tries again.
      .catch((error: unknown) => log.error(`What ${owner} used was not removed`, error));
  }
}
