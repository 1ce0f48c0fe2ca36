import type { Actor, Call } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import type { Effort } from '../../../shared/turn';
import type { ForMember } from '../../agents/interactive';
import { type Profile, resolveProfile } from '../../agents/profiles';
import type { ProcessExit } from '../../runner/environment';
import type { Conversation } from '../../store/conversation-table';
import type { Task } from '../../store/task-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { payerOf } from '../../tasks/payer';
import { writeUnfinishedMerge } from '../../turns/prepare-merge';
import type { AgentCollaborators } from '../../turns/run-agent';
import { planTurn } from '../../turns/turn-plan';
import type { Payers } from '../../usage/payers/payers';
import { briefing, type BriefingCollaborators } from '../pairing/briefing';
import { openConversation } from '../pairing/hold';
import { causeOf } from '../pairing/in-container';
import chatRules from '../pairing/prompts/chat.md?raw';
import mergeEnding from '../pairing/prompts/merge-on-host.md?raw';
import { type RecordCollaborators, recordConversation } from '../pairing/record';
import { interactiveOf } from '../pairing/rules';
import { programsIn } from '../pairing/run-program';
import type { Occupant } from '../terminals/program';
import pairRules from './prompts/pair.md?raw';
import { copySessionIn } from './saved-session';
import type { Seat } from './sessions';

export type ConversationCollaborators = RecordCollaborators &
  AgentCollaborators &
  BriefingCollaborators & { payers: Payers };

/** Hands the agent's command to the terminal, and resolves when that has ended. */
export type Offer = (seat: Pick<Occupant, 'request'>) => Promise<ProcessExit | null>;

interface Wish {
  task: TaskId;
  kind: 'pair' | 'chat';
  effort: Effort | undefined;
  seat: Seat;
}

/** Why a member who could open a shell cannot pair or chat. */
export function whyNoTalk(
  collaborators: ConversationCollaborators,
  task: Task,
  actor: Actor,
): Problem | null {
  if (task.status === 'pairing' || task.isChatting) return alreadyTalking(task);
  if (task.status === 'working') {
    return {
      code: 'agent_busy',
      message: `A turn of ${task.code} is waiting for your terminals to close.`,
      remedy: { next: 'Close them, and let it run first.' },
    };
  }
  try {
    forMemberOf(resolveProfile(collaborators.configFile.read().config, task), task);
    planTurn(collaborators, task, payerOf(actor));
    return null;
  } catch (error) {
    return problemOf(error);
  }
}

/** A pairing or a chat in a member's environment, from its launch to the turn that it becomes. */
export async function converse(
  collaborators: ConversationCollaborators,
  wish: Wish,
  call: Call,
  offer: Offer,
): Promise<number | null> {
  const { session } = wish.seat;
  if (session.isTalking)
    throw Refusal.from(alreadyTalking(collaborators.store.tasks.get(wish.task)));
  session.isTalking = true;
  try {
    const { conversation, exit } = await talk(collaborators, wish, call, offer);
    const ending = { heard: null, cause: causeOf(exit) };
    return await recordConversation(collaborators, wish.task, conversation, ending);
  } finally {
    session.isTalking = false;
  }
}

async function talk(
  collaborators: ConversationCollaborators,
  { task: id, kind, seat, effort: chosenEffort }: Wish,
  { actor, progress, signal: cancelled }: Call,
  offer: Offer,
): Promise<{ conversation: Conversation; exit: ProcessExit | null }> {
  const { store, grants, meter, layout, environments, workspaceOf } = collaborators;
  const { environment } = seat;
  const signal = AbortSignal.any([cancelled, seat.session.stopped]);
  const workspace = workspaceOf(store.tasks.get(id));
  const head = await workspace.branchHead();
  await noticeHandCommits(collaborators, id, head);
  const task = store.tasks.get(id);
  const plan = planTurn(collaborators, task, payerOf(actor));
  const { config, profile } = plan;
  const forMember = forMemberOf(profile, task);
  meter.requireRoom(task);
  const upstream = await plan.upstream(signal);
  if (kind === 'pair' && store.syncs.unfinishedMerge(id) !== null) {
    await environments.whilePaused(id, () =>
      writeUnfinishedMerge(store, task, workspace, progress),
    );
  }
  const model = task.model ?? profile.model;
  const effort =
    chosenEffort ?? (kind === 'chat' ? 'medium' : (task.effort ?? config.agent.effort ?? null));

  progress({ kind: 'step', step: 'launch', message: `Launching ${profile.name} to ${kind}` });
  // With no live turn beside it, the token opens the model's proxy and none of lazy's tools.
  const grant = grants.issue({
    ...{ environment: environment.id, task: id, turn: task.turnCount + 1, upstream },
    payer: plan.payer,
    onActivity: () => undefined,
  });
  const metered = meter.follow(id, plan);
  try {
    const { token, modelAccess } = grant;
    const own = task.session?.agent === profile.name ? task.session.id : null;
    const place = { layout, environments, task: id, forMember, variables: profile.env };
    const copied = own !== null && (await copySessionIn(place, own)) ? own : null;
    const found = await interactiveOf(profile, task, kind).prepare(programsIn(environment, {}), {
      ...{ session: copied, token, environment },
    });
    const session = found.hasSession ? copied : null;
    if (session === null) {
      const message = "There is no session to continue, so a new one is told the task's history.";
      progress({ kind: 'notice', message });
    }
    const systemPrompt = await (kind === 'chat'
      ? briefing(collaborators, task, chatRules, session === null ? 'record' : 'goal')
      : briefing(
          collaborators,
          task,
          pairRules,
          session === null ? 'history' : 'goal',
          mergeEnding,
        ));
    const request = forMember.launch({
      ...{ taskCode: task.code, kind, systemPrompt, session, model, effort },
      ...{ token, modelAccess, environment },
    });

    signal.throwIfAborted();
    const problem = whyNoTalk(collaborators, store.tasks.get(id), actor);
    if (problem !== null) throw Refusal.from(problem);
    const conversation = openConversation(collaborators, id, kind, actor, {
      ...{ agent: profile.name, harness: profile.harnessName, model, effort, session },
      ...{ since: found.now, host: null, commitBefore: head, isInMemberHome: true },
    });
    return { conversation, exit: await offer({ request }) };
  } finally {
    grant.revoke();
    metered.end('completed');
  }
}

function forMemberOf({ harness, harnessName }: Profile, { code }: Task): ForMember {
  const forMember = harness.interactive?.forMember;
  if (forMember !== undefined) return forMember;
  throw new Refusal(
    'not_interactive',
    `${code} runs on the ${harnessName} harness. A member can pair and chat only with Claude Code, which can be made to ignore the settings that an agent left in the worktree.`,
    { next: 'Open a Shell instead.', command: `lazy shell ${code}` },
  );
}

function alreadyTalking({ code, status }: Task): Problem {
  return {
    code: status === 'pairing' ? 'in_pairing' : 'in_chat',
    message: `You have a conversation with the agent of ${code} open already.`,
    remedy: { next: 'Leave that one first.' },
  };
}
