import { z } from 'zod';
import type { Author, ForgeComment } from '../forge';
import type { GiteaApi } from './api';
import * as schemas from './schemas';

/** A review in any other state is a draft, or a request for one. */
const VERDICTS: Record<string, ForgeComment['verdict']> = {
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes_requested',
  COMMENT: 'commented',
};

const DELETED_USER = { id: -1, login: 'Ghost' };
/** The API does not say which accounts are bots, so their names have to. */
const BOT_LOGIN = /(?:^|[-_.])bot$|\[bot\]$|^(?:renovate|dependabot)$/i;

export async function commentsOn(api: GiteaApi, number: number): Promise<ForgeComment[]> {
  // Of the three lists here, only that of the reviews has pages.
  const plain = await api.get(`${api.root}/issues/${number}/comments`, z.array(schemas.comment));
  const comments = plain.map((comment) => commentOf(`comment-${comment.id}`, comment));

  const reviews = `${api.root}/pulls/${number}/reviews`;
  for (const review of await api.list(reviews, schemas.review)) {
    const verdict = VERDICTS[review.state];
    if (!verdict) continue;
    const written = { ...review, created_at: review.submitted_at };
    comments.push({ ...commentOf(`review-${review.id}`, written), verdict });
    if (review.comments_count > 0) {
      comments.push(...(await lineComments(api, `${reviews}/${review.id}/comments`, review)));
    }
  }
  return comments.filter(({ body }) => body.trim() !== '').sort(oldestFirst);
}

async function lineComments(
  api: GiteaApi,
  path: string,
  review: schemas.Review,
): Promise<ForgeComment[]> {
  const comments = await api.get(path, z.array(schemas.lineComment));
  return comments.map((comment) => {
    const side = comment.original_position > 0 ? 'old' : 'new';
    const line = comment.original_position || comment.position || null;
    const commit = review.commit_id || comment.commit_id;
    return {
      ...commentOf(`comment-${comment.id}`, comment),
      // A reply names no parent. Gitea shows what was written at one place as one conversation.
      thread: `${commit}:${side}:${line}:${comment.path}`,
      place: commit === '' ? null : { file: comment.path, side, line, commit },
    };
  });
}

function commentOf(
  id: string,
  written: { user?: schemas.User | null; body: string; html_url: string; created_at: number },
): ForgeComment {
  return {
    id,
    thread: id,
    author: authorOf(written.user ?? DELETED_USER),
    body: written.body,
    url: written.html_url || null,
    createdAt: written.created_at,
    verdict: null,
    place: null,
  };
}

function authorOf({ id, login }: schemas.User): Author {
  // Below the deleted user's id are Gitea's own, such as gitea-actions.
  return { id: String(id), login, isBot: id < DELETED_USER.id || BOT_LOGIN.test(login) };
}

/** Times are in whole seconds, and all comments are numbered in one series. */
function oldestFirst(a: ForgeComment, b: ForgeComment): number {
  const serial = ({ id, url }: ForgeComment): number =>
    Number(/#issuecomment-(\d+)$/.exec(url ?? '')?.[1] ?? /\d+$/.exec(id)?.[0]);
  return a.createdAt - b.createdAt || serial(a) - serial(b);
}
