import { SYSTEM } from '../../shared/call';
import type { Errand } from '../../shared/jobs';
import type { Effort, TurnKind } from '../../shared/turn';
import type { Config } from '../config/schema';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { memoryIndex } from '../tasks/memory-index';
import type { Cargo, Courier } from './cargo';
import { composeAside, composePrompt, fill, promptEntry, type PromptFacts } from './compose-prompt';
import type { Exchange } from './converse';
import { manualSections } from './manual-prompt';
import { mergeSection } from './merge-prompt';
import stopped from './prompts/stopped.md?raw';
import syncOnly from './prompts/sync-only.md?raw';
import type { TurnContext, Workplace } from './turn-context';
import { typePrompt } from './type-prompts';

const KINDS: Record<Errand, TurnKind> = {
  go_on: 'work',
  unblock: 'work',
  fix: 'work',
  wake: 'work',
  react: 'work',
  nudge: 'nudge',
  revise: 'revise',
  sync: 'sync',
};

export interface ExchangeCollaborators {
  store: Store;
  /** For each errand, who is asked for cargo, in order. */
  couriers: Record<Errand, readonly Courier[]>;
}

/** Gathers all that is due to the agent into one prompt. */
export async function writingExchange(
  { store, couriers }: ExchangeCollaborators,
  context: TurnContext,
  workplace: Workplace,
  { payload, actor }: Job<'turn'>,
): Promise<Omit<Exchange, 'onLaunch'>> {
  const { id } = context.task;
  const { errand } = payload;
  const kind = KINDS[errand];
  // A resume finishes an unblock whose launch failed.
  const senders = store.feedback.queued(id).map((feedback) => feedback.actor);
  const unblockedBy = errand === 'unblock' ? [...senders, actor] : senders;
  const isRequested = !payload.hasLaunched && (errand === 'go_on' || errand === 'unblock');
  const cargo: Cargo[] = [];
  if (isRequested && payload.stoppedFor !== undefined) {
    cargo.push({
      section: fill(stopped, { reason: payload.stoppedFor }),
      onLaunch: () => undefined,
    });
  }
  // What a turn that was cut short had been given is restated from its stored prompt.
  for (const courier of payload.hasLaunched ? [] : couriers[errand]) {
    const departure = { requestedBy: actor, unblockedBy, context, workplace };
    const found = await courier({ task: store.tasks.get(id), ...departure });
    if (found !== null) cargo.push(found);
  }

  const task = store.tasks.get(id);
  const feedback = isRequested ? store.feedback.queued(id) : [];
  const facts: PromptFacts = {
    code: task.code,
    memory: memoryIndex(store),
    typePrompt: typePrompt(task.type, context.plan.config),
    version: store.prompts.latest(id),
    knownVersion: store.turns.lastWriting(id, 'completed')?.promptVersion ?? null,
    lastTurn: store.turns.lastWriting(id),
    history: null,
    unanswered: store.turns.unanswered(id),
    // Not by courier, since a turn that was cut short must hear of what came while it was.
    sections: [...manualSections(store, id), ...cargo.flatMap(({ section }) => section ?? [])],
    feedback,
  };
  const merge = store.syncs.unfinishedMerge(id);
  // It is not stored with other work, which may be restated when the merge is long finished.
  const briefing = merge === null ? [] : [mergeSection(merge)];
  const background = cargo.flatMap((each) => each.background ?? []);
  const sections = [...briefing, ...(errand === 'sync' ? [syncOnly] : facts.sections)];
  const compose = errand === 'sync' ? composeAside : composePrompt;
  const requestedBy = payload.hasLaunched ? SYSTEM : actor;
  return {
    kind,
    effort: effortOf(errand, task, context.plan.config),
    session: 'own',
    promptVersion: facts.version.version,
    compose: (history) => compose({ ...facts, background, sections, history }),
    entry:
      errand === 'sync'
        ? { actor: SYSTEM, content: briefing.join('').trimEnd() }
        : promptEntry(facts, requestedBy),
    record({ number, commitBefore }) {
      store.feedback.markDelivered(feedback, number);
      const finalNote = kind === 'work' ? null : undefined;
      store.tasks.update(id, { head: commitBefore, progress: null, finalNote });
      for (const each of cargo) each.onLaunch(number);
    },
  };
}

function effortOf(errand: Errand, task: Task, { agent, review }: Config): Effort | null {
  if (errand === 'revise') return review.review_effort;
  // No review follows a sync to make up for a low effort.
  const isReviewedAfter = errand !== 'sync' && (task.reviewMode ?? review.mode) === 'low_high';
  // A cluster's own work is planning and reviewing, which is no draft.
  const isDraft = isReviewedAfter && task.type !== 'cluster';
  return task.effort ?? agent.effort ?? (isDraft ? review.draft_effort : null);
}
