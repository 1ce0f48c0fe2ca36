import type { HostedRepository } from '../git-host/hosted-repository';
import type { HostedComment, HostedRequest, HostedReview } from '../git-host/records';
import { onRequest, paged, type Routes, timeOf, userOf } from './route';

/** `stranger` is in the organisation, which gives no right to write. */
const ASSOCIATIONS = { owner: 'OWNER', colleague: 'NONE', stranger: 'MEMBER', bot: 'NONE' };

export const COMMENT_ROUTES: Routes = {
  'issues/list-comments': onRequest((asked, request) => {
    const comments = request.comments.filter(({ place }) => place === null);
    return paged(
      asked,
      comments.map((comment) => ({
        ...written(asked.repository, comment, `${request.url}#issuecomment-`),
        created_at: timeOf(comment.createdAt),
      })),
    );
  }),

  'pulls/list-review-comments': onRequest((asked, request) => {
    const comments = request.comments.filter(({ place }) => place !== null);
    return paged(
      asked,
      comments.map((comment) => lineComment(asked.repository, request, comment)),
    );
  }),

  'pulls/list-reviews': onRequest((asked, request) =>
    paged(
      asked,
      request.reviews.map((review) => ({
        ...written(asked.repository, review, `${request.url}#pullrequestreview-`),
        state: review.verdict.toUpperCase(),
        commit_id: review.commit,
        submitted_at: review.verdict === 'pending' ? undefined : timeOf(review.createdAt),
      })),
    ),
  ),
};

function written(repository: HostedRepository, one: HostedComment | HostedReview, anchor: string) {
  return {
    id: one.id,
    user: userOf(repository, one.by),
    author_association: ASSOCIATIONS[one.by],
    body: one.body,
    html_url: `${anchor}${one.id}`,
  };
}

function lineComment(repository: HostedRepository, request: HostedRequest, comment: HostedComment) {
  const { file, side, line, commit } = comment.place!;
  return {
    ...written(repository, comment, `${request.url}#discussion_r`),
    created_at: timeOf(comment.createdAt),
    pull_request_review_id: comment.review,
    in_reply_to_id: comment.replyTo ?? undefined,
    path: file,
    side: side === 'old' ? 'LEFT' : 'RIGHT',
    subject_type: line === null ? 'file' : 'line',
    original_commit_id: commit,
    original_line: line ?? 1,
    // Any push outdates a comment here.
    commit_id: request.head,
    line: commit === request.head ? (line ?? 1) : undefined,
  };
}
