import type { Errand } from '../../shared/jobs';
import type { Services } from '../api/services';
import { failedCheckCourier } from '../forge/checks/courier';
import { requestCommentCourier } from '../forge/comments/courier';
import { restartCourier } from '../hands-on/members/courier';
import { pairingCourier } from '../hands-on/pairing/courier';
import { journalNotice } from '../knowledge/journal';
import { priorWorkSection } from '../knowledge/prior-work/prompt-section';
import { findingsCourier } from '../review/agent-reviews/courier';
import { attachmentCourier } from '../review/artifacts/courier';
import { reviewMarkCourier } from '../review/diff/review-mark';
import { draftCourier } from '../review/drafts/delivery';
import { nudgeCourier } from '../review/follow-up/nudge-courier';
import { restoreCourier } from '../review/protected/restore-courier';
import { raisedCourier } from '../review/raised/courier';
import { noteCourier } from '../review/threads/notes';
import { threadCourier } from '../review/threads/thread-courier';
import type { Task } from '../store/task-table';
import type { Courier } from '../turns/cargo';
import { subtaskCourier } from '../turns/clusters/subtask-courier';

/** What each kind of turn carries. What a person has queued rides only a turn that they ask for. */
export function couriersOf(services: Services): Record<Errand, Courier[]> {
  const { store, maskerOf } = services;
  const findings = findingsCourier(services);
  const restart = restartCourier(services);
  const subtasks = subtaskCourier(services);
  const fromForge = [requestCommentCourier(services), failedCheckCourier(services)];
  const requested = [
    // First, so that it marks the head that the person saw, and not one with files restored.
    reviewMarkCourier(services),
    draftCourier(services),
    restoreCourier(services),
    backgroundCourier((task) => priorWorkSection(store, task, maskerOf)),
    backgroundCourier(({ id }) => journalNotice(store, id)),
    pairingCourier(services),
    restart,
    attachmentCourier(services),
    noteCourier(services),
    raisedCourier(services),
    subtasks,
    findings,
    // Before the threads are filed, which leaves open any that has something to deliver.
    ...fromForge,
    threadCourier(services),
  ];
  return {
    go_on: requested,
    unblock: requested,
    nudge: [restart, nudgeCourier(services)],
    revise: [restart, findings],
    fix: [restart, findings],
    sync: [restart],
    wake: [restart, subtasks],
    react: [restart, ...fromForge],
  };
}

function backgroundCourier(write: (task: Task) => string | null): Courier {
  return ({ task }) => {
    const background = write(task);
    if (background === null) return Promise.resolve(null);
    return Promise.resolve({ section: null, background, onLaunch: () => undefined });
  };
}
