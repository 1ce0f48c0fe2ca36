import type { Actor } from '../../../shared/call';
import { builderId } from '../../../shared/owner';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Effort } from '../../../shared/turn';
import type { Interactive } from '../../agents/interactive';
import { hasProfile, resolveProfile } from '../../agents/profiles';
import type { ConfigFile } from '../../config/config-file';
import { type Config, DEFAULT_PROFILE } from '../../config/schema';
import type { Conversation } from '../../store/conversation-table';
import type { Store } from '../../store/store';
import { requireServer } from '../../tasks/clearance';
import { payerOf } from '../../tasks/payer';
import { planTurn, type TurnPlan } from '../../turns/turn-plan';
import type { Meter } from '../../usage/limits/meter';
import type { Payers } from '../../usage/payers/payers';
import type { OpenBuilders } from './open-builders';

export interface PlanCollaborators {
  store: Store;
  configFile: ConfigFile;
  payers: Payers;
  meter: Meter;
  openBuilders: OpenBuilders;
}

export type BuilderWish = Params<'lazy/builder/plan'>;

export interface BuilderPlan extends TurnPlan {
  interactive: Interactive;
  model: string | null;
  effort: Effort | null;
  permissions: 'ask' | 'skip';
  /** The conversation to go on with. */
  earlier: Conversation | null;
}

/** Refuses whatever can be known before a container starts. Changes nothing. */
export function planBuilder(
  collaborators: PlanCollaborators,
  wish: BuilderWish,
  actor: Actor,
): BuilderPlan {
  const config = collaborators.configFile.require();
  // Without a container, its terminal is a shell on the server.
  if (config.runner.type === 'host') {
    requireServer(actor, 'With runner.type = "host", a builder', 'lazy builder');
  }
  const earlier = wish.resume === undefined ? null : resumable(collaborators, wish.resume, actor);
  const before = earlier?.kind === 'builder' ? earlier.setting : null;
  const agent =
    wish.agent ?? (before && hasProfile(config, before.agent) ? before.agent : usualAgent(config));
  const { interactive } = resolveProfile(config, { agent, type: 'task' }).harness;
  if (interactive === undefined) {
    throw new Refusal('not_interactive', `The agent ${agent} has no interactive mode.`, {
      next: 'Choose a profile on the claude-code, codex, cursor or pi harness.',
      command: `lazy builder --agent ${DEFAULT_PROFILE}`,
    });
  }
  if (!wish.autonomous && !interactive.canAsk) {
    throw new Refusal('no_permission_prompts', `The agent ${agent} has no permission prompts.`, {
      next: 'Let it run autonomously, or choose another agent.',
      command: `lazy builder --no-autonomous --agent ${DEFAULT_PROFILE}`,
    });
  }
  const plan = planTurn(collaborators, { agent, type: 'task' }, payerOf(actor));
  collaborators.meter.requireDailyRoom();
  const kept = before?.agent === agent ? before : null;
  return {
    ...{ ...plan, interactive, earlier },
    model: wish.model ?? kept?.model ?? plan.profile.model,
    effort: wish.effort ?? kept?.effort ?? config.agent.effort ?? null,
    permissions: wish.autonomous ? 'skip' : 'ask',
  };
}

/** The project's own, unless it has no interactive mode. */
function usualAgent(config: Config): string {
  const { name, harness } = resolveProfile(config, { agent: config.agent.agent_id, type: 'task' });
  return harness.interactive === undefined ? DEFAULT_PROFILE : name;
}

function resumable(
  { store, openBuilders }: PlanCollaborators,
  wanted: number | 'latest',
  { member }: Actor,
): Conversation {
  const { conversations } = store;
  const found =
    wanted === 'latest' ? conversations.latestBuilder(member) : conversations.find(wanted);
  // One that a crash left open may have words that have yet to be read.
  const isUnread = found?.kind === 'builder' && found.endedAt === null;
  if (found?.task !== null || (found.title === null && !isUnread)) {
    throw wanted === 'latest'
      ? new Refusal('conversation_not_found', 'There is no builder conversation to resume.', {
          next: 'Start a new one.',
          command: 'lazy builder',
        })
      : new Refusal('conversation_not_found', `There is no conversation ${wanted} to resume.`, {
          next: 'Look its number up.',
          command: 'lazy conversations',
        });
  }
  // Its home is kept, and whatever was left there would run at the new payer's expense.
  if (found.actor.member !== member) {
    throw new Refusal('not_your_conversation', `Conversation ${found.id} is someone else's.`, {
      next: 'Start a builder of your own, which can read that conversation.',
      command: 'lazy builder',
    });
  }
  if (openBuilders.has(builderId(found.id)) || (found.endedAt === null && !isUnread)) {
    throw new Refusal('conversation_open', `Conversation ${found.id} is open in a terminal.`, {
      next: 'Go on there, or leave it first. A new builder can be open beside it.',
      command: 'lazy builder',
    });
  }
  return found;
}
