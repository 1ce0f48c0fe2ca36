import type { Call } from '../../../shared/call';
import { problemOf } from '../../../shared/refusal';
import type { Effort } from '../../../shared/turn';
import type { Heard } from '../../agents/interactive';
import type { ProcessExit } from '../../runner/environment';
import type { Conversation } from '../../store/conversation-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { payerOf } from '../../tasks/payer';
import type { OutputLogs } from '../../turns/output-log';
import { prepareWorktree } from '../../turns/prepare-merge';
import { inReadingRoom } from '../../turns/reading-room';
import type { AgentCollaborators } from '../../turns/run-agent';
import { progressTo, type TurnContext, type Workplace } from '../../turns/turn-context';
import { planTurn } from '../../turns/turn-plan';
import { openWorkplace } from '../../turns/workplace';
import type { Payers } from '../../usage/payers/payers';
import type { Occupant, Program } from '../terminals/program';
import { briefing, type BriefingCollaborators } from './briefing';
import { readConversation } from './hear';
import { type Hold, type HoldCollaborators, withTaskHeld } from './hold';
import { occupy } from './occupy';
import chatRules from './prompts/chat.md?raw';
import pairRules from './prompts/pair.md?raw';
import { recordConversation } from './record';
import { interactiveOf, whyNoMeeting } from './rules';
import { programsIn } from './run-program';

type Collaborators = HoldCollaborators &
  AgentCollaborators &
  BriefingCollaborators & { payers: Payers; outputLogs: OutputLogs };

type Kind = 'pair' | 'chat';

interface Sitting extends Hold {
  kind: Kind;
  effort: Effort | undefined;
  /** Hands the agent's command to the terminal, and resolves when that has ended. */
  offer: (seat: Omit<Occupant, 'leave'>) => Promise<ProcessExit | null>;
}

interface Talk {
  conversation: Conversation;
  heard: Heard | null;
  cause: string | null;
}

/** The agent's own CLI on a terminal: where it works for a pairing, and in a reader for a chat. */
export function conversationProgram(collaborators: Collaborators, kind: Kind): Program {
  return {
    whyNot: (task) => whyNoMeeting(collaborators, task, kind),
    prepare: ({ id }, { effort }, call) =>
      occupy((offer: Sitting['offer']) =>
        withTaskHeld(collaborators, id, kind, call, (hold) =>
          meet(collaborators, { ...hold, kind, effort, offer }, call),
        ),
      ),
  };
}

async function meet(
  collaborators: Collaborators,
  sitting: Sitting,
  call: Call,
): Promise<number | null> {
  const { task, kind, stopped } = sitting;
  const plan = planTurn(collaborators, task, payerOf(call.actor));
  collaborators.meter.requireRoom(task);
  const output = collaborators.outputLogs.writer(task.id);
  const signal = AbortSignal.any([call.signal, stopped]);
  const context = { task, plan, output, signal, progress: progressTo(call, output) };
  const work = (workplace: Workplace): Promise<Talk> =>
    talk(collaborators, context, workplace, sitting);
  try {
    const { conversation, ...ending } = await (kind === 'chat'
      ? inReadingRoom(collaborators, context, work, 'checkout')
      : atWork(collaborators, context, work));
    const turn = await recordConversation(collaborators, task.id, conversation, ending);
    output.note(turn === null ? 'The person left.' : `The conversation is turn ${turn}.`);
    return turn;
  } finally {
    output.close();
  }
}

async function atWork(
  collaborators: Collaborators,
  context: TurnContext,
  work: (workplace: Workplace) => Promise<Talk>,
): Promise<Talk> {
  const workplace = await openWorkplace(collaborators, context);
  try {
    await noticeHandCommits(collaborators, context.task.id, workplace.head);
    await prepareWorktree(collaborators.store, context, workplace).catch((error: unknown) => {
      context.signal.throwIfAborted();
      // During a merge only its files can fail, and a commit without them would undo the incoming work.
      if (collaborators.store.syncs.unfinishedMerge(context.task.id) !== null) throw error;
      // A set-up that fails may be the very thing that the person has come to put right.
      context.progress({ kind: 'notice', message: problemOf(error).message });
    });
    return await work(workplace);
  } finally {
    workplace.release();
  }
}

async function talk(
  collaborators: Collaborators,
  { task, plan, output, progress, signal }: TurnContext,
  workplace: Workplace,
  { kind, open, offer, stopped, effort: chosenEffort }: Sitting,
): Promise<Talk> {
  const { store, grants, liveTurns, log } = collaborators;
  const { config, profile } = plan;
  const upstream = await plan.upstream(signal);
  const { environment } = workplace;
  const interactive = interactiveOf(profile, task, kind);
  const run = programsIn(environment, profile.env);
  const number = store.tasks.get(task.id).turnCount + 1;
  const model = task.model ?? profile.model;
  const effort =
    chosenEffort ?? (kind === 'chat' ? 'medium' : (task.effort ?? config.agent.effort ?? null));

  progress({ kind: 'step', step: 'launch', message: `Launching ${profile.name} to ${kind}` });
  // A person may think for as long as they like, so there is no watchdog to tell.
  const touch = (): void => undefined;
  const grant = grants.issue({
    ...{ environment: environment.id, task: task.id, turn: number, onActivity: touch },
    payer: plan.payer,
    upstream,
  });
  // It counts, but a person who is at the keyboard is never cut off.
  const metered = collaborators.meter.follow(task.id, plan);
  const over = new AbortController();
  let conversation: Conversation;
  let exit: ProcessExit | null;
  try {
    const { token, modelAccess } = grant;
    const own = task.session?.agent === profile.name ? task.session.id : null;
    const found = await interactive.prepare(run, { session: own, token, environment });
    const session = found.hasSession ? own : null;
    if (session === null) {
      const message = "There is no session to continue, so a new one is told the task's history.";
      progress({ kind: 'notice', message });
    }
    const systemPrompt = await (kind === 'chat'
      ? briefing(collaborators, task, chatRules, session === null ? 'record' : 'goal')
      : briefing(collaborators, task, pairRules, session === null ? 'history' : 'goal'));
    const request = interactive.launch({
      ...{ taskCode: task.code, kind, systemPrompt, session, model, effort },
      ...{ profile, token, modelAccess, environment },
    });

    signal.throwIfAborted();
    conversation = open({
      ...{ agent: profile.name, harness: profile.harnessName, model, effort, session },
      ...{ since: found.now, host: null, commitBefore: workplace.head },
    });
    const live = { task: task.id, number, kind, workplace, output, touch };
    liveTurns.set(task.id, { ...live, signal: over.signal });
    exit = await offer({ environment, request, stopped });
  } finally {
    grant.revoke();
    liveTurns.delete(task.id);
    // This ends the hooks of a commit that is under way, which would otherwise miss the turn.
    over.abort();
    metered.end('completed');
  }

  // Waits for a commit that was past its hooks.
  await collaborators.environments.whilePaused(task.id, () => Promise.resolve());
  const heard = await readConversation(conversation, run).catch((error: unknown) => {
    // A new environment gets to try.
    log.error(`A conversation with ${task.code} could not be read where it took place`, error);
    return null;
  });
  return { conversation, heard, cause: causeOf(exit) };
}

export function causeOf(exit: ProcessExit | null): string | null {
  if (exit?.kind === 'out_of_memory') return 'The container ran out of memory.';
  return exit?.kind === 'environment_lost' ? `The container went away: ${exit.detail}.` : null;
}
