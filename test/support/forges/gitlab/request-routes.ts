import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { ApiReply } from '../git-host/dialect';
import type { HostedComment, HostedRequest } from '../git-host/records';
import { hasTrains } from './project-state';
import { DRAFT, mergeStatus, requestView } from './request-view';
import { type Asked, failure, NOT_FOUND, ok, paged, PAGING, route, userOf } from './route';

const ONE = '/projects/:id/merge_requests/:merge_request_iid';
const TRAIN = '/projects/:id/merge_trains/merge_requests/:merge_request_iid';
const QUICK_ACTION = /^\/(merge|approve|close|draft|ready|label|assign|target_branch)( .*)?$\n?/gim;

const text = z.string().optional();
const flag = z.boolean().optional();
const description = z.string().max(1_048_576).optional();

export const requestRoutes = [
  route(
    'GET /projects/:id/merge_requests',
    { state: z.literal('opened'), source_branch: z.string(), ...PAGING },
    (asked) => {
      const found = openFrom(asked, asked.params.source_branch).toReversed();
      return paged(
        asked,
        found.map((request) => requestView(asked, request)),
      );
    },
  ),

  route(
    'POST /projects/:id/merge_requests',
    {
      ...{ source_branch: z.string(), target_branch: z.string(), title: z.string().max(255) },
      ...{ description, squash: flag },
    },
    (asked) => {
      const { repository, params, by } = asked;
      const { source_branch: branch, target_branch: base, title } = params;
      for (const field of ['source_branch', 'target_branch'] as const) {
        if (!repository.bare.tip(params[field]))
          return failure(400, { [field]: ['does not exist'] });
      }
      const twin = openFrom(asked, branch).find((one) => one.base === base && !one.isFromFork);
      if (twin) {
        const words = 'Another open merge request already exists for this source branch';
        return failure(409, [`${words}: !${twin.number}`]);
      }
      const body = runQuickActions(asked, params.description ?? '');
      const opening = { branch, base, title, body, author: by, isDraft: DRAFT.test(title) };
      return { status: 201, body: requestView(asked, repository.addRequest(opening)) };
    },
  ),

  route(`GET ${ONE}`, {}, (asked) => about(asked, (request) => ok(requestView(asked, request)))),

  route(
    `PUT ${ONE}`,
    { description, target_branch: text, state_event: z.enum(['close', 'reopen']).optional() },
    (asked) =>
      about(asked, (request) => {
        const { repository, params } = asked;
        if (Object.keys(params).length === 0) return failure(400, 'at least one must be provided');
        if (params.description !== undefined) {
          request.body = runQuickActions(asked, params.description);
        }
        if (request.state === 'open') request.base = params.target_branch ?? request.base;
        if (params.state_event && request.state !== 'merged') {
          repository.setState(request, params.state_event === 'close' ? 'closed' : 'open');
        }
        return ok(requestView(asked, request));
      }),
  ),

  route(
    `PUT ${ONE}/merge`,
    { sha: text, squash: flag, squash_commit_message: text, merge_commit_message: text },
    (asked) =>
      about(asked, (request) => {
        const refusal = refusalToMerge(asked, request);
        if (refusal) return refusal;
        const { repository, state, params, by } = asked;
        const { head, number, title } = request;
        const message = params.squash_commit_message ?? title;
        if (params.squash && state.mergeMethod === 'ff') {
          repository.land(request, { by, method: 'squash', message });
          return ok(requestView(asked, request));
        }
        if (params.squash) {
          const { bare } = repository;
          const parent = bare.git('merge-base', request.base, head);
          request.head = bare.git('commit-tree', `${head}^{tree}`, '-p', parent, '-m', message);
          state.squashCommits.set(number, request.head);
        }
        const mergeMessage = params.merge_commit_message ?? `Merge branch '${request.branch}'`;
        repository.land(request, { by, method: 'merge', message: mergeMessage });
        request.head = head;
        repository.setState(request, 'merged');
        return ok(requestView(asked, request));
      }),
  ),

  route(`GET ${TRAIN}`, {}, (asked) =>
    about(asked, (request) => (request.isQueued ? ok(carOf(request)) : NOT_FOUND)),
  ),

  route(`POST ${TRAIN}`, { sha: text, squash: flag }, (asked) =>
    about(asked, (request) => {
      if (!hasTrains(asked.repository)) return failure(400, 'Merge trains are not enabled');
      if (request.isQueued) return failure(409, 'Merge request is already set to Auto-Merge');
      const refusal = refusalToMerge(asked, request);
      request.isQueued = refusal === null;
      return refusal ?? { status: 201, body: [carOf(request)] };
    }),
  ),

  route(`GET ${ONE}/discussions`, PAGING, (asked) =>
    about(asked, ({ comments, reviews }) => {
      const written = comments
        .filter(({ replyTo }) => replyTo === null)
        .map((first) => [first, ...comments.filter(({ replyTo }) => replyTo === first.id)])
        .map((thread) => thread.map((comment) => noteOf(asked, comment)));
      const approvals = reviews
        .filter(({ verdict }) => verdict === 'approved')
        .map((review) => ({ ...review, body: 'approved this merge request', place: null }))
        .map((review) => [{ ...noteOf(asked, review), system: true }]);
      const discussions = [...written, ...approvals]
        .sort(([a], [b]) => a.id - b.id)
        .map((notes) => ({
          id: createHash('sha1').update(String(notes[0].id)).digest('hex'),
          individual_note: notes.length === 1 && notes[0].type === null,
          notes,
        }));
      return paged(asked, discussions);
    }),
  ),
];

function about(asked: Asked, answer: (request: HostedRequest) => ApiReply) {
  const request = asked.repository.findRequest(Number(asked.name));
  return request ? answer(request) : NOT_FOUND;
}

function openFrom({ repository }: Asked, branch: string) {
  return repository.allRequests().filter((one) => one.state === 'open' && one.branch === branch);
}

function refusalToMerge(asked: Asked<{ sha?: string }>, request: HostedRequest) {
  if (!asked.state.mayOwnerMerge) return failure(401, '401 Unauthorized');
  if (mergeStatus(asked, request) !== 'mergeable') return failure(405, '405 Method Not Allowed');
  if ((asked.params.sha ?? request.head) === request.head) return null;
  return failure(409, `SHA does not match HEAD of source branch: ${request.head}`);
}

function carOf({ id, number, base }: HostedRequest) {
  return { id, merge_request: { id, iid: number }, target_branch: base, status: 'fresh' };
}

/** Gives the description that is left. Unlike GitLab, it makes no exception for a code block. */
function runQuickActions({ state }: Asked, given: string) {
  const rest = given.replaceAll('\r', '').replace(QUICK_ACTION, (line) => {
    state.quickActions.push(line.trim());
    return '';
  });
  return rest.trimEnd();
}

function noteOf(
  { repository, state }: Asked,
  { id, by, body, createdAt, place }: Omit<HostedComment, 'replyTo' | 'review'>,
) {
  return {
    id,
    type: place && 'DiffNote',
    body,
    author: userOf(repository, by),
    created_at: new Date(createdAt).toISOString(),
    system: false,
    internal: state.internalNotes.has(id),
    noteable_type: 'MergeRequest',
    ...(place && {
      position: {
        head_sha: place.commit,
        old_path: place.file,
        new_path: place.file,
        position_type: place.line === null ? 'file' : 'text',
        old_line: place.side === 'old' ? place.line : null,
        new_line: place.side === 'new' ? place.line : null,
      },
    }),
  };
}
