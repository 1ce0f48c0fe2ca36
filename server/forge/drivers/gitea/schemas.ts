import { z } from 'zod';

const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

export const user = z.object({ id: z.number(), login: z.string() });
export type User = z.infer<typeof user>;

export const repository = z.object({
  private: z.boolean(),
  empty: z.boolean(),
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});

export const branch = z.object({ protected: z.boolean() });
export const permission = z.object({ permission: z.string() });
export const standing = z.object({ is_owner: z.boolean() });
export const team = z.object({
  id: z.number(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});
export const reference = z.object({ ref: z.string(), object: z.object({ sha: z.string() }) });

const pullEnd = z.object({
  /** The branch's name, which `ref` stops being once the branch is deleted. */
  label: z.string(),
  ref: z.string(),
  sha: z.string(),
  repo_id: z.number(),
  repo: z.object({ updated_at: time }).nullish(),
});

export const pull = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  title: z.string(),
  body: text,
  draft: z.boolean().optional(),
  mergeable: z.boolean(),
  merged: z.boolean(),
  merge_commit_sha: z.string().nullish(),
  merged_by: user.nullish(),
  updated_at: time,
  head: pullEnd,
  base: pullEnd,
});
export type Pull = z.infer<typeof pull>;

export const changedFile = z.object({ filename: z.string(), previous_filename: text });
export const commits = z.array(z.object({ files: z.array(changedFile).nullish() }));

export const comment = z.object({
  id: z.number(),
  user: user.nullish(),
  body: text,
  html_url: text,
  created_at: time,
});

export const review = z.object({
  id: z.number(),
  user: user.nullish(),
  state: z.string(),
  body: text,
  commit_id: text,
  comments_count: z.number(),
  html_url: text,
  submitted_at: time,
});
export type Review = z.infer<typeof review>;

export const lineComment = comment.extend({
  path: z.string(),
  /** The commit that last changed the line, which is not the one that was reviewed. */
  commit_id: text,
  /** The line's number on the new side, or 0. */
  position: z.number(),
  /** The same on the old side. */
  original_position: z.number(),
});

export const status = z.object({
  /** Counts up within a commit. */
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: text,
  target_url: text,
});

const linked = z.array(z.object({ id: z.number(), html_url: z.string() })).nullable();
export const runs = z
  .object({ workflow_runs: linked })
  .transform((page) => page.workflow_runs ?? []);
export const jobs = z.object({ jobs: linked }).transform((page) => page.jobs ?? []);
