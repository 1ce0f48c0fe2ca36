import { createHash } from 'node:crypto';
import { plainText } from '../../shared/plain-text';
import { problemOf, Refusal } from '../../shared/refusal';
import type { Config } from '../config/schema';
import type { Environment } from '../runner/environment';
import type { Store } from '../store/store';
import { oneAtATime } from './one-at-a-time';
import { OutputLines } from './output-lines';
import type { PlaceContext, TurnContext, Workplace } from './turn-context';
import { describeEnd, runScript, type ScriptEnd, succeeded } from './script';

type Hook = 'setup' | 'pre_turn' | 'post_turn';

type Site = Pick<Workplace, 'environment' | 'workspace' | 'runnerFingerprint'>;

const LINES_QUOTED = 15;

/** A terminal and a turn may both find the set-up due. */
const inTurn = oneAtATime();
const attempted = new WeakSet<Environment>();

/** Runs the project's own commands that come before the agent, where the agent will run. */
export async function runAutomation(
  store: Store,
  context: TurnContext,
  workplace: Workplace,
): Promise<void> {
  const { automation } = context.plan.config;
  await inTurn(workplace.environment, () => setUp(store, context, workplace));
  if (automation.pre_turn !== undefined) {
    await runHook(store, 'pre_turn', automation.pre_turn, context, workplace);
  }
}

/** For a person who enters an environment that no turn has set up. A failure does not keep them out. */
export function setUpForPerson(store: Store, context: PlaceContext, site: Site): Promise<void> {
  return inTurn(site.environment, async () => {
    if (attempted.has(site.environment)) return;
    try {
      await setUp(store, context, site);
    } catch (error) {
      context.signal.throwIfAborted();
      context.progress({ kind: 'notice', message: problemOf(error).message });
    }
  });
}

async function setUp(store: Store, context: PlaceContext, site: Site): Promise<void> {
  const { config } = context.plan;
  const { id } = context.task;
  if (config.automation.setup === undefined) return;
  try {
    const last = store.tasks.get(id).setupFingerprint;
    if (last !== null && last === (await setupFingerprint(config, site))) return;
    // Forgotten first, so that a set-up that is cut short is not taken for a finished one.
    store.tasks.update(id, { setupFingerprint: null });
    await runHook(store, 'setup', config.automation.setup, context, site);
    // Taken afterwards, since a set-up may rewrite its own lock file.
    store.tasks.update(id, { setupFingerprint: await setupFingerprint(config, site) });
  } finally {
    if (!context.signal.aborted) attempted.add(site.environment);
  }
}

async function setupFingerprint(
  { automation: { setup, setup_inputs: inputs }, sidecars, mounts }: Config,
  { environment, workspace, runnerFingerprint }: Site,
): Promise<string> {
  const files =
    inputs.length === 0
      ? ''
      : await environment.whilePaused(() => workspace.fingerprintFiles(inputs));
  // What set-up wrote to a sidecar or to a volume without a name goes with the container.
  const isFleeting =
    sidecars.length > 0 || mounts.some(({ type, name }) => type === 'volume' && name === undefined);
  return createHash('sha256')
    .update(JSON.stringify([setup, files, isFleeting ? environment.id : runnerFingerprint]))
    .digest('hex');
}

export async function runHook(
  store: Store,
  hook: Hook,
  command: string,
  context: PlaceContext,
  site: Site,
): Promise<void> {
  if (site.environment.isolation !== 'none') return runCommand(hook, command, context, site);
  // On the host a hook has the real git, and what it commits is not a person's work.
  const before = await site.workspace.head();
  try {
    await runCommand(hook, command, context, site);
  } finally {
    const head = await site.workspace.head();
    if (head !== null && head !== before) store.tasks.update(context.task.id, { head });
  }
}

async function runCommand(
  hook: Hook,
  command: string,
  { task, plan, progress, signal }: PlaceContext,
  { environment }: Site,
): Promise<void> {
  const seconds = plan.config.automation[`${hook}_timeout`];
  progress({ kind: 'step', step: hook, message: `Running automation.${hook}: ${command}` });
  const lines = new OutputLines(progress);
  const end = await runScript(
    environment,
    { command: ['sh', '-c', command], env: { LAZY_TASK: task.code } },
    { timeoutMs: seconds * 1000, signal, onOutput: (text) => lines.write(text) },
  );
  lines.end();
  if (!succeeded(end)) throw hookFailed(hook, end, seconds);
}

function hookFailed(hook: Hook, end: ScriptEnd, seconds: number): Refusal {
  const lines = plainText(end.tail).trimEnd().split('\n').slice(-LINES_QUOTED).join('\n');
  const output = lines === '' ? '' : ` Its output ended:\n${lines}`;
  if (end.exit.kind === 'timed_out') {
    return new Refusal(
      `${hook}_timed_out`,
      `automation.${hook} timed out after ${seconds} s.${output}`,
      {
        next: `Correct the command, or raise automation.${hook}_timeout in lazy.toml.`,
      },
    );
  }
  return new Refusal(`${hook}_failed`, `automation.${hook} ${describeEnd(end)}.${output}`, {
    next:
      end.exit.kind === 'out_of_memory'
        ? 'Raise docker.memory in lazy.toml.'
        : `Correct automation.${hook} in lazy.toml. A tool that the image lacks goes in Dockerfile.lazy.`,
  });
}
