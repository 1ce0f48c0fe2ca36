import type { HostedRepository } from '../git-host/hosted-repository';
import type { HostedRequest, Obstacle } from '../git-host/records';
import { classicRule, repositoryOf } from './repository-routes';
import { invalid, ok, onRequest, paged, refusal, type Routes, timeOf, userOf } from './route';
import { settingsOf } from './settings';

const DECLINED: Record<Obstacle, string> = {
  draft: 'Pull Request is still a draft',
  conflict: 'Pull Request is not mergeable',
  reviews: 'At least 1 approving review is required by reviewers with write access.',
  checks: 'Required status checks have not succeeded.',
  queue: 'Repository rule violations found\n\nChanges must be made through the merge queue\n\n',
};

const TRIAL_MERGE = 'f'.repeat(40);

export const PULL_ROUTES: Routes = {
  'pulls/list'(asked) {
    const { repository, url } = asked;
    const state = url.searchParams.get('state') ?? 'open';
    const head = url.searchParams.get('head');
    const pulls = repository.allRequests().map((request) => listed(repository, request));
    const wanted = pulls.filter(
      (pull) => [pull.state, 'all'].includes(state) && [pull.head.label, null].includes(head),
    );
    return paged(asked, wanted.reverse());
  },

  'pulls/get': onRequest(({ repository }, request) => ok(whole(repository, request))),

  'pulls/create'({ repository, by, body: sent }) {
    const { head, base, title, body, draft } = sent as Record<'head' | 'base', string> &
      Partial<{ title: string; body: string; draft: boolean }>;
    const [tip, baseTip] = [head, base].map((branch) => repository.bare.tip(branch));
    if (!tip || !baseTip) return invalid({ field: tip ? 'base' : 'head', code: 'invalid' });
    if (!title) return invalid({ field: 'title', code: 'missing_field' });
    if ([...title].length > 256) return invalid({ code: 'custom', message: 'title is too long' });
    const open = repository.allRequests().filter((one) => one.state === 'open' && !one.isFromFork);
    // One branch may have a request for each base.
    if (open.some((one) => one.branch === head && one.base === base)) {
      const message = `A pull request already exists for owner:${head}.`;
      return invalid({ code: 'custom', message });
    }
    if (repository.bare.isAncestor(tip, baseTip)) {
      return invalid({ code: 'custom', message: `No commits between ${base} and ${head}` });
    }
    const opening = { author: by, branch: head, base, title, body, isDraft: draft };
    return { status: 201, body: whole(repository, repository.addRequest(opening)) };
  },

  'pulls/update': onRequest(({ repository, body: sent }, request) => {
    const { title, body, base, state } = sent as Partial<HostedRequest>;
    if (base !== undefined && (request.state !== 'open' || !repository.bare.tip(base))) {
      return invalid({ field: 'base', code: 'invalid' });
    }
    if (state === 'open' && (request.merged || !repository.bare.tip(request.branch))) {
      return invalid({ field: 'state', code: 'custom', message: 'state cannot be changed.' });
    }
    request.title = title ?? request.title;
    request.body = body ?? request.body;
    request.base = base ?? request.base;
    if (state !== undefined && !request.merged) repository.setState(request, state);
    return ok(whole(repository, request));
  }),

  'pulls/merge': onRequest(({ repository, by, body }, request) => {
    const sent = body as Partial<Record<'sha' | 'commit_title' | 'commit_message', string>>;
    const { merge_method: method = 'merge' } = body as { merge_method?: 'squash' };
    const { token, allowsSquash } = settingsOf(repository);
    if (request.state !== 'open') return refusal(405, DECLINED.conflict);
    if ((sent.sha ?? request.head) !== request.head) {
      return refusal(409, 'Head branch was modified. Review and try the merge again.');
    }
    if (method === 'squash' && !allowsSquash) {
      return refusal(405, 'Squash merges are not allowed on this repository.');
    }
    const bypasses = token === 'admin' && classicRule(repository, request.base);
    const obstacle = repository
      .obstacles(request)
      .find((one) => !bypasses || one === 'draft' || one === 'conflict');
    if (obstacle) return refusal(405, DECLINED[obstacle]);
    const subject = sent.commit_title ?? `${request.title} (#${request.number})`;
    const message = `${subject}\n\n${sent.commit_message ?? ''}`.trimEnd();
    const sha = repository.land(request, { by, method, message });
    return ok({ sha, merged: true, message: 'Pull Request successfully merged' });
  }),

  'pulls/merge-async': onRequest(({ repository, body }, request) => {
    const { sha = request.head, merge_action } = body as { sha?: string; merge_action?: string };
    if (merge_action !== 'merge_queue') throw new Error('The stand-in only adds to a queue.');
    if (request.isQueued) return ok(queueResult(request));
    if (request.state !== 'open' || request.isDraft || sha !== request.head) {
      return { status: 400, body: queueResult(request) };
    }
    request.isQueued = repository.obstacles(request).join() === 'queue';
    const details = { uuid: `uuid-${request.id}`, message: 'Accepted', expected_head_sha: sha };
    const how = { merge_method: 'default', merge_action };
    return { status: 202, body: { status: 'pending', details: { ...details, ...how } } };
  }),

  'pulls/get-merge-async-result': onRequest((_, request) => ok(queueResult(request))),
};

function queueResult({ isQueued }: HostedRequest) {
  return isQueued
    ? { status: 'enqueued', details: { message: 'Added to the merge queue' } }
    : { status: 'failed', details: { message: DECLINED.conflict } };
}

function listed(repository: HostedRepository, request: HostedRequest) {
  const repo = repositoryOf(repository);
  const fork = { ...repo, id: repo.id + 1_000_000, owner: userOf(repository, 'stranger') };
  const from = request.isFromFork ? fork : repo;
  return {
    id: request.id,
    number: request.number,
    html_url: request.url,
    state: request.state === 'open' ? 'open' : 'closed',
    draft: request.isDraft,
    title: request.title,
    body: request.body || null,
    user: userOf(repository, request.author),
    head: {
      label: `${from.owner.login}:${request.branch}`,
      ref: request.branch,
      sha: request.head,
      repo: from,
    },
    base: { ref: request.base, sha: repository.bare.tip(request.base) ?? request.head, repo },
    created_at: timeOf(request.createdAt),
    merged_at: request.merged && timeOf(request.merged.at),
    merge_commit_sha: request.merged?.commit ?? TRIAL_MERGE,
  };
}

function whole(repository: HostedRepository, request: HostedRequest) {
  const state = mergeableState(repository, request);
  return {
    ...listed(repository, request),
    merged: request.merged !== null,
    merged_by: request.merged && userOf(repository, request.merged.by),
    mergeable: state === 'unknown' ? null : state !== 'dirty',
    mergeable_state: state,
  };
}

function mergeableState(repository: HostedRepository, request: HostedRequest) {
  const { isComputing, isStrict } = settingsOf(repository);
  if (isComputing || request.state !== 'open') return 'unknown';
  const obstacles = repository.obstacles(request);
  const isProtected = repository.rules.has(request.base);
  if (obstacles.includes('conflict')) return 'dirty';
  if (obstacles.includes('draft')) return 'draft';
  if (isProtected && isStrict && !repository.bare.isAncestor(request.base, request.head)) {
    return 'behind';
  }
  const isOpposed = isProtected && repository.reviewersWho(request, 'changes_requested').length > 0;
  if (isOpposed || obstacles.includes('reviews') || obstacles.includes('checks')) return 'blocked';
  const isGreen = repository.checksOf(request.head).every(({ state }) => state === 'passed');
  return isGreen ? 'clean' : 'unstable';
}
