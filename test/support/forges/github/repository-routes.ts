import { type HostedRepository, PEOPLE } from '../git-host/hosted-repository';
import type { BranchRule } from '../git-host/records';
import { NOT_FOUND, ok, paged, refusal, type Routes, userOf } from './route';
import { settingsOf } from './settings';

const PERMISSIONS = { owner: 'admin', colleague: 'write', stranger: 'read', bot: 'none' };

export const REPOSITORY_ROUTES: Routes = {
  'users/get-authenticated': ({ repository, by }) =>
    settingsOf(repository).token === 'app'
      ? refusal(403, 'Resource not accessible by integration')
      : ok(userOf(repository, by)),

  'repos/get'({ repository }) {
    const { token } = settingsOf(repository);
    const permissions = { admin: token === 'admin', push: token !== 'app', pull: token !== 'app' };
    return ok({ ...repositoryOf(repository), permissions });
  },

  'repos/get-collaborator-permission-level'({ repository, params }) {
    const person = PEOPLE.find((one) => repository.login(one) === params.username);
    if (!person) return refusal(404, `${params.username} is not a user`);
    return ok({ permission: PERMISSIONS[person], user: userOf(repository, person) });
  },

  'repos/get-branch'({ repository, params: { branch } }) {
    const sha = repository.bare.tip(branch);
    if (sha === null) return refusal(404, 'Branch not found');
    const classic = classicRule(repository, branch);
    return ok({
      name: branch,
      commit: { sha },
      protected: classic !== undefined || rulesetRules(repository, branch).length > 0,
      protection: {
        enabled: classic !== undefined,
        required_status_checks: { contexts: classic?.checks ?? [] },
      },
    });
  },

  'repos/get-branch-protection'({ repository, params }) {
    const rule = classicRule(repository, params.branch);
    if (!rule || settingsOf(repository).token !== 'admin') return NOT_FOUND;
    const reviews = { required_approving_review_count: rule.approvals };
    return ok({ required_pull_request_reviews: reviews, enforce_admins: { enabled: false } });
  },

  'repos/get-branch-rules': (asked) =>
    paged(asked, rulesetRules(asked.repository, asked.params.branch)),
};

export function repositoryOf(repository: HostedRepository) {
  return {
    id: repository.id,
    name: repository.path.split('/')[1],
    full_name: repository.path,
    owner: userOf(repository, 'owner'),
    private: !repository.isPublic,
    visibility: repository.isPublic ? 'public' : 'private',
    archived: false,
    default_branch: 'main',
    html_url: repository.webUrl,
    clone_url: repository.cloneUrl,
  };
}

export function classicRule(repository: HostedRepository, branch: string): BranchRule | undefined {
  const rule = repository.rules.get(branch);
  return settingsOf(repository).protection === 'classic' && !rule?.queue ? rule : undefined;
}

function rulesetRules(repository: HostedRepository, branch: string) {
  const { forbidsForcePushes, isStrict } = settingsOf(repository);
  const rules: object[] = forbidsForcePushes ? [{ type: 'non_fast_forward' }] : [];
  const rule = repository.rules.get(branch);
  if (!rule || classicRule(repository, branch)) return rules;
  rules.push({
    type: 'pull_request',
    parameters: {
      required_approving_review_count: rule.approvals,
      dismiss_stale_reviews_on_push: false,
      require_code_owner_review: false,
      require_last_push_approval: false,
      required_review_thread_resolution: false,
    },
  });
  rules.push({
    type: 'required_status_checks',
    parameters: {
      required_status_checks: rule.checks.map((context) => ({ context })),
      strict_required_status_checks_policy: isStrict,
    },
  });
  if (rule.queue) rules.push({ type: 'merge_queue' });
  return rules;
}
