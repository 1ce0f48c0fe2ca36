import { z } from 'zod';
import { shortText, words } from './method';

export const summaryWish = z.object({
  /** A profile. By default the project's. */
  agent: shortText.optional(),
  model: shortText.optional(),
});
export type SummaryWish = z.infer<typeof summaryWish>;

/** `text` is untrusted Markdown. */
export const writtenSummary = z.object({
  text: words,
  agent: shortText,
  model: z.string().max(1000).nullable(),
});
export type WrittenSummary = z.infer<typeof writtenSummary>;

/** Has an agent answer a prompt. */
export type WriteSummary = (prompt: string) => Promise<WrittenSummary>;
