import type { MergeHold } from '../../../../shared/forge';
import type { BranchRules } from './branch-rules';
import type { GitHubCheck } from './checks';
import type { Review } from './comments';
import type { Pull } from './pulls';

/** What the request says of itself. */
export function plainHold({ state, draft, mergeable_state, base }: Pull): MergeHold | null {
  if (state !== 'open') return { kind: 'rule', reason: 'The pull request is closed.' };
  if (draft) return { kind: 'draft', reason: 'The pull request is a draft.' };
  if (mergeable_state === 'dirty') {
    return { kind: 'conflict', reason: `The pull request conflicts with ${base.ref}.` };
  }
  if (mergeable_state === 'behind') {
    return { kind: 'behind', reason: `GitHub requires it to be up to date with ${base.ref}.` };
  }
  return null;
}

/** GitHub says only "blocked", so the cause is worked out from the rules. */
export function unmetRule(
  rules: BranchRules,
  reviews: Review[],
  checks: GitHubCheck[],
): MergeHold | null {
  const verdicts = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  const lastWords = [...new Map(verdicts.map((one) => [one.user?.login, one.state]))];
  const objector = lastWords.find(([, state]) => state === 'CHANGES_REQUESTED');
  if (objector) {
    return { kind: 'reviews', reason: `${objector[0] ?? 'A reviewer'} has requested changes.` };
  }
  const given = lastWords.filter(([, state]) => state === 'APPROVED').length;
  if (given < (rules.approvals ?? 0)) {
    const reason = `The pull request has ${given} of ${rules.approvals} required approvals.`;
    return { kind: 'reviews', reason };
  }
  const unmet = [...new Set(rules.checks)].filter((required) => {
    const runs = checks.filter(({ name }) => name === required);
    return runs.length === 0 || runs.some(({ state }) => state !== 'passed');
  });
  if (unmet.length > 0) {
    return { kind: 'checks', reason: `Required checks have not passed: ${unmet.join(', ')}.` };
  }
  if (rules.approvals === null && given === 0) {
    const reason = 'GitHub blocks the merge, and nobody has approved the pull request.';
    return { kind: 'reviews', reason };
  }
  return null;
}

const KINDS_BY_WORDS: [RegExp, MergeHold['kind']][] = [
  [/draft|work in progress/i, 'draft'],
  [/approv|code owner|changes (were )?requested|requested changes/i, 'reviews'],
  [/status check/i, 'checks'],
  [/out of date|not up to date/i, 'behind'],
  [/merge queue/i, 'queue'],
  [/not mergeable|conflict/i, 'conflict'],
];

/** From the words with which GitHub declined a merge. */
export function declinedHold(message: string): MergeHold {
  const kind = KINDS_BY_WORDS.find(([words]) => words.test(message))?.[1] ?? 'rule';
  return { kind, reason: message === '' ? 'GitHub declined to merge.' : `GitHub says: ${message}` };
}
