import { z } from 'zod';
import type { ForgeRequest } from '../forge';
import { commitId } from '../names';
import type { GitHubApi } from './api';

/** `repo` is null once a fork has been deleted. */
const end = z.object({
  ref: z.string(),
  sha: commitId,
  repo: z.object({ id: z.number() }).nullable(),
});

/** A list leaves out who merged and whether it can be merged. */
export const pull = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  draft: z.boolean().optional(),
  title: z.string(),
  body: z.string().nullable(),
  head: end,
  base: end,
  merged_at: z.string().nullable(),
  merge_commit_sha: z.union([commitId, z.literal('')]).nullable(),
  merged_by: z.object({ login: z.string() }).nullish(),
  mergeable: z.boolean().nullish(),
  mergeable_state: z.string().optional(),
});
export type Pull = z.infer<typeof pull>;

export function getPull({ http, repo }: GitHubApi, number: number): Promise<Pull> {
  return http.get(`${repo}/pulls/${number}`, pull);
}

export function requestOf(found: Pull): ForgeRequest {
  const isMerged = found.merged_at !== null;
  return {
    number: found.number,
    url: found.html_url,
    state: isMerged ? 'merged' : found.state === 'open' ? 'open' : 'closed',
    isDraft: found.draft ?? false,
    title: found.title,
    body: found.body ?? '',
    branch: found.head.ref,
    isFromFork: found.head.repo?.id !== found.base.repo?.id,
    headRef: `refs/pull/${found.number}/head`,
    head: found.head.sha,
    base: found.base.ref,
    // Until then it names a trial merge, which is on no branch.
    mergeCommit: (isMerged && found.merge_commit_sha) || null,
    mergedBy: found.merged_by?.login ?? null,
  };
}
