import { MaskedStream, type Masker } from '../../shared/masker';
import type { OwnerId } from '../../shared/owner';
import { READING_KINDS } from '../../shared/turn';
import type { AgentEvent, HarnessRun, RunResult, TurnLaunch } from '../agents/harness';
import type { ConfigFile } from '../config/config-file';
import type { TurnGrant, TurnGrants } from '../proxy/grants';
import { turnJudge } from '../proxy/policy/turn-judge';
import type { Traffic } from '../proxy/traffic';
import type { Environment, RemoteProcess } from '../runner/environment';
import { budgetRefusal } from '../usage/limits/hold-wording';
import type { Meter } from '../usage/limits/meter';
import { AwakeTimer } from './awake-timer';
import type { BudgetCut, PayerCut, TurnFailure } from './failure-policy';
import type { LiveTurns } from './live-turns';
import readingPrompt from './prompts/system-reading.md?raw';
import writingPrompt from './prompts/system.md?raw';
import { keepTail, readText } from './script';
import type { TurnContext, Workplace } from './turn-context';

/** For an agent that is winding up to save its session. */
const GRACE_MS = 2000;

const KILLINGS = ['crash', 'watchdog', 'out_of_memory', 'payer'];

export interface AgentCollaborators {
  configFile: ConfigFile;
  traffic: Traffic;
  grants: TurnGrants;
  liveTurns: LiveTurns;
  meter: Meter;
}

export interface AgentRequest extends Pick<
  TurnLaunch,
  'kind' | 'prompt' | 'session' | 'model' | 'effort'
> {
  turn: number;
  /** The process is running, and has been given the prompt. */
  onLaunch(): void;
  onSession(id: string): void;
  onAnswer?: ((text: string) => void) | undefined;
}

export interface AgentResult extends Omit<RunResult, 'failure'> {
  failure: TurnFailure | BudgetCut | PayerCut | null;
  slept: boolean;
}

/** For whom and where an agent runs. */
interface Occasion extends Pick<TurnContext, 'plan' | 'signal' | 'ignoresPause'> {
  owner: OwnerId;
  /** Null for a summary. */
  taskCode: string | null;
  environment: Environment;
  systemPrompt: string;
  print: (text: string) => void;
  /** Called as its token becomes valid. `touch` is a sign of life. */
  onGrant: (touch: () => void) => void;
}

/** Runs a task's agent, with the task's tools. It throws only if the agent never ran. */
export async function runAgent(
  collaborators: AgentCollaborators,
  { task, plan, signal, output, ignoresPause = false }: TurnContext,
  workplace: Workplace,
  request: AgentRequest,
): Promise<AgentResult> {
  const { liveTurns } = collaborators;
  const { turn: number, kind } = request;
  const occasion: Occasion = {
    ...{ owner: task.id, taskCode: task.code, plan, signal, ignoresPause },
    environment: workplace.environment,
    systemPrompt: READING_KINDS.includes(kind) ? readingPrompt : writingPrompt,
    print: (text) => output.write(text),
    onGrant: (touch) =>
      liveTurns.set(task.id, { task: task.id, number, kind, workplace, output, signal, touch }),
  };
  try {
    return await runProcess(collaborators, occasion, request);
  } finally {
    liveTurns.delete(task.id);
  }
}

/** One run of an agent's process, under the watchdog. It throws only if the agent never ran. */
export async function runProcess(
  { configFile, traffic, grants, meter }: Omit<AgentCollaborators, 'liveTurns'>,
  occasion: Occasion,
  request: Omit<AgentRequest, 'turn'> & { turn: number | null },
): Promise<AgentResult> {
  const { owner, taskCode, environment, plan, signal, print, ignoresPause = false } = occasion;
  const { config, profile } = plan;
  const upstream = await plan.upstream(signal);
  const state = {
    child: null as RemoteProcess | null,
    run: null as HarnessRun | null,
    grace: undefined as NodeJS.Timeout | undefined,
    wentSilent: false,
    wasCut: false,
    overBudget: null as BudgetCut | null,
    unpaid: null as PayerCut | null,
    hasCompleted: false,
    stderrTail: '',
  };
  const kill = (): void => void state.child?.kill();
  const killSoon = (): void => void (state.grace ??= setTimeout(kill, GRACE_MS));
  const cut = (): void => {
    state.wasCut = true;
    if (state.run?.cancel === undefined) return kill();
    state.run.cancel();
    killSoon();
  };
  const silenceMs = config.agent.watchdog_output_timeout_ms;
  const watchdog = new AwakeTimer(silenceMs, () => {
    state.wentSilent = true;
    kill();
  });
  const touch = (): void => watchdog.reset();
  const metered = meter.follow(owner, plan, { isTrial: ignoresPause });
  // Only as a further answer comes in, so an agent gets to finish a tool call, or its turn.
  const onActivity = (): void => {
    touch();
    const spent = state.overBudget === null ? metered.spentBudget() : null;
    if (spent === null) return;
    const problem = budgetRefusal(spent, taskCode ?? 'The summary');
    state.overBudget = { kind: 'budget', detail: problem.message, problem };
    kill();
    grant.revoke();
  };

  const grant: TurnGrant = grants.issue({
    environment: environment.id,
    task: owner,
    turn: request.turn,
    payer: plan.payer,
    upstream,
    onActivity,
    onWithdrawn(problem) {
      state.unpaid = { kind: 'payer', detail: problem.message, problem };
      kill();
    },
  });
  occasion.onGrant(touch);
  signal.addEventListener('abort', cut);

  try {
    const run = await profile.harness.prepare({
      taskCode,
      kind: request.kind,
      systemPrompt: occasion.systemPrompt,
      prompt: request.prompt,
      session: request.session,
      model: request.model,
      effort: request.effort,
      profile,
      token: grant.token,
      modelAccess: grant.modelAccess,
      environment,
      mask: (text) => environment.masker().text(text),
      judge: (call) => turnJudge(configFile.read().config.proxy.policy, grant, traffic)(call),
    });
    signal.throwIfAborted();
    const child = await environment.spawn(run.request);
    state.child = child;
    state.run = run;
    request.onLaunch();
    if (signal.aborted || state.wentSilent || state.unpaid !== null) kill();

    // Stdout is masked once it is parsed: a value may be a word of the harness's own protocol.
    const printed = new MaskedStream(environment.masker, print);
    const answer = new MaskedStream(environment.masker, (text) => request.onAnswer?.(text));
    const complaints = new MaskedStream(environment.masker, (text) => {
      state.stderrTail = keepTail(state.stderrTail, text);
      print(text);
    });
    const handle = (event: AgentEvent): void => {
      if (event.kind === 'output') printed.write(event.text);
      else if (event.kind === 'session') request.onSession(event.id);
      else if (event.kind === 'answer') answer.write(event.text);
      else if (event.kind === 'done') killSoon();
      else kill();
    };
    const [exit] = await Promise.all([
      child.exited,
      readText(child.stdout, (text) => {
        touch();
        run.read(text).forEach(handle);
      }),
      readText(child.stderr, (text) => {
        touch();
        complaints.write(text);
      }),
    ]);
    for (const stream of [printed, answer, complaints]) stream.end();

    const hasOwnExit = exit.kind === 'exited' || exit.kind === 'signalled';
    const result: AgentResult = {
      ...run.finish({
        exit: hasOwnExit ? exit : { kind: 'signalled', signal: 'SIGKILL' },
        stderrTail: state.stderrTail,
        upstreamFailure: grant.lastFailure(),
      }),
      slept: watchdog.slept,
    };
    if (state.unpaid !== null) {
      result.failure = state.unpaid;
    } else if (state.overBudget !== null) {
      result.failure = state.overBudget;
    } else if (exit.kind === 'out_of_memory') {
      const limit = config.docker.memory;
      const detail =
        limit === undefined
          ? 'docker.memory is not set, so the engine had no more to give'
          : `docker.memory allows ${Math.round(limit / 2 ** 20)} MiB`;
      result.failure = { kind: 'out_of_memory', detail };
    } else if (state.wentSilent) {
      result.failure = {
        kind: 'watchdog',
        detail: `it showed no sign of life for ${silenceMs / 1000} s`,
      };
    } else if (state.wasCut) {
      // An agent may well exit 0 when it is told to end.
      result.failure = { kind: 'crash', detail: 'lazy ended it' };
    } else if (exit.kind === 'environment_lost') {
      // The link cannot tell a killed container from a stopped engine.
      const detail =
        environment.isolation === 'container'
          ? `its container was stopped or killed, or lazy lost touch with it (${exit.detail})`
          : exit.detail;
      result.failure = { kind: 'crash', detail };
    }
    // An agent that was killed has not reported its last answers, or any of them.
    const wasKilled = state.overBudget !== null || KILLINGS.includes(result.failure?.kind ?? '');
    if (wasKilled) result.usage = metered.usage() ?? result.usage;
    state.hasCompleted = result.failure === null;
    return masked(result, environment.masker());
  } catch (error) {
    // An agent must not outlive the turn that answers for it.
    await state.child?.kill();
    throw error;
  } finally {
    signal.removeEventListener('abort', cut);
    clearTimeout(state.grace);
    watchdog.stop();
    grant.revoke();
    metered.end(state.hasCompleted ? 'completed' : 'failed');
  }
}

function masked({ reply, failure, ...rest }: AgentResult, masker: Masker): AgentResult {
  return {
    ...rest,
    reply: masker.text(reply),
    failure: failure && { ...failure, detail: masker.text(failure.detail) },
  };
}
