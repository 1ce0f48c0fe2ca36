import type { MergeHold } from '../../../../shared/forge';
import { oneLine } from '../../../../shared/plain-text';

const WORKING_IT_OUT = ['unchecked', 'checking', 'preparing', 'approvals_syncing'];

const HOLDS = new Map<string, [MergeHold['kind'], string]>([
  ['draft_status', ['draft', 'The merge request is a draft.']],
  ['not_approved', ['reviews', 'The merge request lacks a required approval.']],
  ['requested_changes', ['reviews', 'A reviewer has requested changes.']],
  ['discussions_not_resolved', ['reviews', 'Every thread has to be resolved on GitLab.']],
  ['ci_must_pass', ['checks', 'A pipeline has to succeed first.']],
  ['ci_still_running', ['checks', 'The pipeline is still running.']],
  ['status_checks_must_pass', ['checks', 'Every external status check has to pass first.']],
  ['security_policy_pipeline_check', ['checks', 'A security policy needs every pipeline to pass.']],
  ['conflict', ['conflict', 'The branch conflicts with its target.']],
  ['need_rebase', ['behind', 'The project only merges a branch that has all of its target.']],
  ['commits_status', ['rule', 'The branch is gone, or has no commit that its target lacks.']],
  ['not_open', ['rule', 'The merge request is closed.']],
  ['merge_request_blocked', ['rule', 'Another merge request has to be merged first.']],
  ['merge_time', ['rule', 'The merge request may not be merged before a set time.']],
  ['jira_association_missing', ['rule', 'The title or description has to name a Jira issue.']],
  ['security_policy_violations', ['rule', 'A security policy is not satisfied.']],
  ['locked_paths', ['rule', 'Someone else has locked a path that it changes.']],
  ['locked_lfs_files', ['rule', 'Someone else has locked an LFS file that it changes.']],
  ['title_regex', ['rule', "The title does not match the project's pattern."]],
]);

/** What a `detailed_merge_status` means. Null when it is no reason not to try. */
export function holdOf(status: string | undefined): MergeHold | 'busy' | null {
  if (status === undefined || status === 'mergeable') return null;
  if (WORKING_IT_OUT.includes(status)) return 'busy';
  const [kind, reason] = HOLDS.get(status) ?? [
    'rule',
    `GitLab gives the merge status "${oneLine(status)}".`,
  ];
  return { kind, reason };
}
