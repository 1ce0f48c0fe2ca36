import type { Call } from '../../../shared/call';
import { builderId } from '../../../shared/owner';
import type { TurnGrants } from '../../proxy/grants';
import type { Conversation, Setting } from '../../store/conversation-table';
import { occupy } from '../pairing/occupy';
import { programsIn } from '../pairing/run-program';
import type { Occupant } from '../terminals/program';
import { capture } from './capture';
import { watchPauses } from './pauses';
import { type BuilderPlan, type BuilderWish, planBuilder, type PlanCollaborators } from './plan';
import { builderPrompt } from './prompt';
import { captureAfterwards, endConversation, type RecoveryCollaborators } from './recovery';
import { inBuilderRoom, type Room } from './room';

interface Collaborators extends PlanCollaborators, RecoveryCollaborators {
  grants: TurnGrants;
  /** Null if the dashboard has no port. */
  dashboardUrl: () => Promise<string | null>;
}

/** Hands the agent's command to the terminal, and resolves when that has ended. */
type Offer = (seat: Omit<Occupant, 'leave'>) => Promise<unknown>;

interface Sitting {
  id: number;
  plan: BuilderPlan;
  call: Call;
  offer: Offer;
}

/** Makes a builder ready for its terminal. Leaving gives its conversation, if that is kept. */
export function prepareBuilder(
  collaborators: Collaborators,
  wish: BuilderWish,
  call: Call,
): Promise<Occupant> {
  return occupy(async (offer: Offer) => {
    const { store, openBuilders } = collaborators;
    const plan = planBuilder(collaborators, wish, call.actor);
    const { id } =
      plan.earlier ??
      store.conversations.open({
        ...{ task: null, kind: 'builder', actor: call.actor },
        setting: settingOf(plan, 0, null),
      });
    openBuilders.set(builderId(id), 'waiting');
    try {
      return (await sit(collaborators, { id, plan, call, offer })) ? id : null;
    } finally {
      openBuilders.delete(builderId(id));
    }
  });
}

/** Says whether the conversation is kept. */
async function sit(collaborators: Collaborators, sitting: Sitting): Promise<boolean> {
  const { store, log } = collaborators;
  const { id, plan, call } = sitting;
  const { config, earlier } = plan;
  const occasion = { ...call, conversation: id, config };
  const outcome = await inBuilderRoom(collaborators, occasion, async (room) => {
    if (earlier?.endedAt === null) await capture(store, id, config, room.environment);
    await talk(collaborators, sitting, room);
    return capture(store, id, config, room.environment).then(
      (wasSaid) => (wasSaid ? 'said' : 'silent'),
      (error: unknown) => {
        log.error(`Conversation ${id} could not be read where it took place`, error);
        return 'unread';
      },
    );
  }).catch(async (error: unknown) => {
    // The agent never ran. One that was open already still has its last words to be read.
    if (earlier?.endedAt !== null) await endConversation(collaborators, id);
    throw error;
  });

  if (outcome === 'unread') {
    await captureAfterwards(collaborators, id, new AbortController().signal);
  } else if (outcome === 'silent' && earlier !== null && earlier.endedAt !== null) {
    // Looking in, perhaps with another agent, must not cost it its session or its origin.
    store.conversations.reopen(id, earlier.setting, earlier.kind);
  }
  return endConversation(collaborators, id);
}

async function talk(
  collaborators: Collaborators,
  { id, plan, call: { progress, signal }, offer }: Sitting,
  { environment, scratch, catchUp }: Room,
): Promise<void> {
  const { store, layout, grants, meter, openBuilders, log } = collaborators;
  const { config, profile, interactive, model, effort, permissions } = plan;
  const owner = builderId(id);
  const upstream = await plan.upstream(signal);

  progress({ kind: 'step', step: 'launch', message: `Launching ${profile.name} as the builder` });
  const pauses = watchPauses({
    // The person may have committed since the builder last spoke.
    onResume: () => void catchUp(),
    onPause: () =>
      capture(store, id, config, environment).then(
        () => undefined,
        (error: unknown) => log.error(`Conversation ${id} could not be read yet`, error),
      ),
  });
  const grant = grants.issue({
    ...{ environment: environment.id, task: owner, turn: null, payer: plan.payer, upstream },
    onActivity: pauses.touch,
  });
  // It counts, but a person who is at the keyboard is never cut off.
  const metered = meter.follow(owner, plan);
  const over = new AbortController();
  try {
    const { token, modelAccess } = grant;
    const stored = store.conversations.find(id);
    const own = sessionOf(stored, plan);
    const run = programsIn(environment, profile.env);
    const found = await interactive.prepare(run, { session: own, token, environment });
    const session = found.hasSession ? own : null;
    const messages = stored?.messageCount ?? 0;
    // A session never holds what it was told in its system prompt, so it is told again.
    const untold = session === null ? messages : (stored?.setting.earlier?.untold ?? 0);
    const earlier = { messages, untold, usage: stored?.usage ?? null };
    if (session === null && untold > 0) {
      const message = 'There is no session to continue, so a new one is told the conversation.';
      progress({ kind: 'notice', message });
    }
    const systemPrompt = builderPrompt(store, {
      scratch: { forBuilder: scratch, onHost: layout.scratch },
      dashboard: await collaborators.dashboardUrl(),
      isSandboxed: environment.isolation === 'container',
      conversation: id,
      untold,
    });
    const request = interactive.launch({
      ...{ taskCode: null, kind: 'pair', systemPrompt, session, model, effort, permissions },
      ...{ profile, token, modelAccess, environment },
    });

    signal.throwIfAborted();
    // So that importing that session again does not make a second conversation of it.
    const origin = stored?.kind === 'builder' ? stored.setting.origin : stored?.setting.session;
    store.conversations.reopen(id, { ...settingOf(plan, found.now, session), earlier, origin });
    openBuilders.set(owner, { signal: over.signal, catchUp });
    await offer({ environment, request });
  } finally {
    grant.revoke();
    over.abort();
    metered.end('completed');
    await pauses.stop();
  }
}

/** Any other conversation's session is on the person's machine, or is another CLI's. */
function sessionOf(stored: Conversation | null, { profile }: BuilderPlan): string | null {
  const isOwn = stored?.kind === 'builder' && stored.setting.harness === profile.harnessName;
  return isOwn ? stored.setting.session : null;
}

function settingOf(plan: BuilderPlan, since: number, session: string | null): Setting {
  const { profile, model, effort } = plan;
  return {
    ...{ agent: profile.name, harness: profile.harnessName, model, effort, since, session },
    ...{ host: null, commitBefore: null },
  };
}
