import { z } from 'zod';
import type { ForgeComment } from '../forge';
import { commitId } from '../names';
import { FULL_PAGES, type GitHubApi } from './api';

/** What GitHub's pages show for a deleted account. */
const GHOST = { id: '', login: 'ghost', isBot: false };

const written = z.object({
  id: z.number(),
  user: z.object({ id: z.number(), login: z.string(), type: z.string() }).nullable(),
  body: z.string().nullish(),
  html_url: z.string(),
});

const issueComment = written.extend({ created_at: z.string() });

const lineComment = issueComment.extend({
  pull_request_review_id: z.number().nullable(),
  in_reply_to_id: z.number().nullish(),
  path: z.string(),
  side: z.string().nullish(),
  subject_type: z.string().nullish(),
  // `line` and `commit_id` move with later pushes, and `line` is gone once the line changes.
  original_line: z.number().nullish(),
  original_commit_id: commitId,
});
type LineComment = z.infer<typeof lineComment>;

const review = written.extend({ state: z.string(), submitted_at: z.string().nullish() });
export type Review = z.infer<typeof review>;

const VERDICTS: Record<string, ForgeComment['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
};

export function listReviews({ http, repo }: GitHubApi, number: number): Promise<Review[]> {
  return http.list(`${repo}/pulls/${number}/reviews`, review, FULL_PAGES);
}

/** GitHub keeps three lists, each with ids of its own. */
export async function listComments(api: GitHubApi, number: number): Promise<ForgeComment[]> {
  const { http, repo } = api;
  const general = await http.list(`${repo}/issues/${number}/comments`, issueComment, FULL_PAGES);
  const onLines = await http.list(`${repo}/pulls/${number}/comments`, lineComment, FULL_PAGES);
  // Last, so that it has the review of every line comment.
  const reviews = await listReviews(api, number);

  const submitted = reviews.filter(({ state }) => state !== 'PENDING');
  const drafts = new Set<number | null>(
    reviews.filter(({ state }) => state === 'PENDING').map(({ id }) => id),
  );
  const byId = new Map<number | null | undefined, LineComment>(onLines.map((c) => [c.id, c]));
  return [
    ...general.map((comment) => commentOf('comment', comment, comment.created_at)),
    ...submitted.map((one) => ({
      ...commentOf('review', one, one.submitted_at),
      verdict: VERDICTS[one.state] ?? 'commented',
    })),
    ...onLines
      .filter((comment) => !drafts.has(comment.pull_request_review_id))
      .map((comment) => ({
        ...commentOf('line', comment, comment.created_at),
        thread: `line-${comment.in_reply_to_id ?? comment.id}`,
        place: placeOf(byId.get(comment.in_reply_to_id) ?? comment),
      })),
  ]
    .filter(({ body }) => body.trim() !== '')
    .sort((a, b) => a.createdAt - b.createdAt || serialOf(a) - serialOf(b));
}

function commentOf(
  list: string,
  { id, user, body, html_url }: z.infer<typeof written>,
  time: string | null | undefined,
): ForgeComment {
  return {
    id: `${list}-${id}`,
    thread: `${list}-${id}`,
    author: user ? { id: String(user.id), login: user.login, isBot: user.type === 'Bot' } : GHOST,
    body: body ?? '',
    url: html_url,
    createdAt: Date.parse(time ?? '') || 0,
    verdict: null,
    place: null,
  };
}

function placeOf(comment: LineComment): ForgeComment['place'] {
  return {
    file: comment.path,
    side: comment.side === 'LEFT' ? 'old' : 'new',
    // A comment on a whole file claims its first line.
    line: comment.subject_type === 'file' ? null : (comment.original_line ?? null),
    commit: comment.original_commit_id,
  };
}

/** Times are in whole seconds. */
function serialOf({ id }: ForgeComment): number {
  return Number(id.split('-')[1]);
}
