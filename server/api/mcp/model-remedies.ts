import { Refusal } from '../../../shared/refusal';

const WHEN_THEY_HAVE_LEFT =
  'Go on when that person has left. If you sent feedback, it is saved, and lazy_resume then delivers it.';

/** For the refusals whose own remedy is a flag or a command that only a person has. */
const NEXT: Partial<Record<string, string>> = {
  blocking_item:
    'Only a person can answer or dismiss it. Tell them that it is waiting, and go on with other work.',
  protected_undecided:
    'Read each change with lazy_diff. Name those that are needed in approved_files, or send the task back with lazy_unblock.',
  not_protected: 'Leave these out of approved_files.',
  not_only_docs:
    'Have its agent undo that, with lazy_unblock. Only a person can change its type instead.',
  review_issues:
    'Send the findings to its agent with lazy_unblock. Only a person can accept in spite of them.',
  queued_comments:
    "Your own feedback goes with lazy_resume. A person's comments go when that person unblocks the task, so leave it to them.",
  ci_failed: 'Have its agent fix that, with lazy_unblock. Only a person can accept in spite of it.',
  ci_pending: 'Try again when it has finished. Only a person can accept before that.',
  in_pairing: WHEN_THEY_HAVE_LEFT,
  in_chat: WHEN_THEY_HAVE_LEFT,
  reader_running: 'Try again when that has ended.',
  head_moved: 'Read it again with lazy_diff, then try again.',
};

export function remedyForModels(refusal: Refusal): Refusal {
  const { code, message, remedy } = refusal;
  const next = NEXT[code];
  return next === undefined ? refusal : new Refusal(code, message, { ...remedy, next });
}
