import { takeChecks } from '../checks/take-checks';
import { takeComments } from '../comments/take-comments';
import { keepDescription } from '../description/keep-description';
import type { TextCollaborators } from '../description/task-text';
import type { CompleteCollaborators } from '../landing/complete-merged';
import { noticeMerge } from '../landing/notice-merge';
import { pushChanges, type PushCollaborators } from '../push/push-changes';
import { replaceIfOrphaned, retarget } from '../stack/retarget';
import type { LookCollaborators, Step } from './look';
import { react } from './react';

export type StepCollaborators = LookCollaborators &
  PushCollaborators &
  TextCollaborators &
  CompleteCollaborators &
  Parameters<typeof takeComments>[0] &
  Parameters<typeof takeChecks>[0];

/** These bring the store's state of a request to the forge's, whichever that is. */
export const STATE_STEPS: Step<StepCollaborators>[] = [replaceIfOrphaned, noticeMerge];

/** These follow, in order, for as long as the request is open both here and on the forge. */
export const OPEN_STEPS: Step<StepCollaborators>[] = [
  retarget,
  pushChanges,
  keepDescription,

  takeComments,
  takeChecks,
  react,
];
