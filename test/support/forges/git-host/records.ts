import type { Person } from '../test-forge';

export interface HostedRequest {
  id: number;
  number: number;
  url: string;
  author: Person;
  state: 'open' | 'merged' | 'closed';
  isDraft: boolean;
  title: string;
  body: string;
  branch: string;
  /** Its branch is in another repository, so only its ref is here. */
  isFromFork: boolean;
  base: string;
  head: string;
  /** It waits in a merge queue. */
  isQueued: boolean;
  merged: { commit: string; by: Person; method: 'squash' | 'merge' | 'rebase'; at: number } | null;
  createdAt: number;
  comments: HostedComment[];
  reviews: HostedReview[];
}

export interface HostedComment {
  id: number;
  by: Person;
  body: string;
  createdAt: number;
  /** `line` is null for a whole file, and `commit` is the request's head at the time. */
  place: { file: string; side: 'old' | 'new'; line: number | null; commit: string } | null;
  /** The first comment of its thread. */
  replyTo: number | null;
  /** The review that it is a part of. */
  review: number | null;
}

export interface HostedReview {
  id: number;
  by: Person;
  /** A pending one is still its author's draft. */
  verdict: 'approved' | 'changes_requested' | 'commented' | 'pending' | 'dismissed';
  body: string;
  commit: string;
  createdAt: number;
}

/** One run. A later one of the same name and head replaces it. */
export interface HostedCheck {
  id: number;
  head: string;
  name: string;
  state: 'pending' | 'passed' | 'failed';
  log: string | null;
  createdAt: number;
}

export interface BranchRule {
  approvals: number;
  checks: string[];
  queue: boolean;
}

/** What keeps a request from being merged. */
export type Obstacle = 'draft' | 'conflict' | 'reviews' | 'checks' | 'queue';
