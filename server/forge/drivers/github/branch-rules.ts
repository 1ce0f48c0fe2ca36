import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import { ifOffered } from '../forge-failure';
import { inPath } from '../names';
import { FULL_PAGES, type GitHubApi } from './api';

/** Classic protection and rulesets together. */
export interface BranchRules {
  /** Null when GitHub shows this token neither the branch nor a rule. */
  isProtected: boolean | null;
  hasQueue: boolean;
  checks: string[];
  /** Null when classic protection, which only an admin may read in full, may ask for some. */
  approvals: number | null;
}

const branch = z.object({
  protected: z.boolean(),
  protection: z
    .object({
      enabled: z.boolean().optional(),
      required_status_checks: z.object({ contexts: z.array(z.string()) }).optional(),
    })
    .optional(),
});

const reviewRule = z.object({ required_approving_review_count: z.number().optional() });
const classicProtection = z.object({ required_pull_request_reviews: reviewRule.optional() });

const rule = z.object({
  type: z.string(),
  parameters: reviewRule
    .extend({ required_status_checks: z.array(z.object({ context: z.string() })).optional() })
    .optional(),
});

/** The others, such as one against force pushes, often cover every branch and stop no merge. */
const MERGE_RULES = [
  'update',
  'pull_request',
  'merge_queue',
  'required_status_checks',
  'required_deployments',
  'workflows',
  'code_scanning',
];

export async function readRules({ http, repo }: GitHubApi, name: BranchName): Promise<BranchRules> {
  const path = `branches/${inPath(name)}`;
  const found = await ifOffered(http.get(`${repo}/${path}`, branch));
  const rules = (await ifOffered(http.list(`${repo}/rules/${path}`, rule, FULL_PAGES))) ?? [];

  // `protected` is also true for a branch that only a ruleset covers.
  const isClassic = found?.protected && (found.protection?.enabled !== false || rules.length === 0);
  const classic = isClassic
    ? await ifOffered(http.get(`${repo}/${path}/protection`, classicProtection))
    : {};
  const reviewRules = [classic?.required_pull_request_reviews, ...rules.map((r) => r.parameters)];
  const approvals = Math.max(...reviewRules.map((r) => r?.required_approving_review_count ?? 0));
  return {
    isProtected: rules.some(({ type }) => MERGE_RULES.includes(type)) || (isClassic ?? null),
    hasQueue: rules.some(({ type }) => type === 'merge_queue'),
    checks: [
      ...(found?.protection?.required_status_checks?.contexts ?? []),
      ...rules.flatMap((r) => r.parameters?.required_status_checks ?? []).map((c) => c.context),
    ],
    approvals: classic === null && approvals === 0 ? null : approvals,
  };
}
