import { z } from 'zod';
import { filePath } from '../../../shared/protocol/method';
import { SEVERITIES, VERDICTS } from '../../../shared/review';
import { submitReview } from '../../review/agent-reviews/submit';
import type { RegisterTurnTools } from './tool-kit';

const statement = z.string().trim().min(1).max(10_000);

const finding = z.object({
  severity: z.enum(SEVERITIES),
  file: filePath.describe('From the root of the worktree.'),
  line: z
    .int()
    .min(1)
    .optional()
    .describe('In the file as it is now. Leave out for the whole file.'),
  body: statement.describe('What is wrong, and what would put it right.'),
});

export const reviewTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  if (turn.kind !== 'review') return;
  server.registerTool(
    'lazy_submit_review',
    {
      description:
        'Submits your review. Call it once, at the end; without it the review counts as failed.',
      inputSchema: {
        verdict: z.enum(VERDICTS),
        findings: z.array(finding).max(100).default([]),
        security: statement.describe('What you checked for security, and what you found.'),
        data_integrity: statement.describe('The same for lost or corrupted data.'),
      },
    },
    ({ verdict, findings, security, data_integrity: dataIntegrity }) =>
      answer(() => ({
        verdict: submitReview(services.store, turn, {
          verdict,
          security,
          dataIntegrity,
          findings: findings.map((each) => ({ ...each, line: each.line ?? null })),
        }),
      })),
  );
};
