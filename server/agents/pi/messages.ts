import { z } from 'zod';
import type { Usage } from '../../../shared/turn';
import { lenient } from '../output-fields';
import { sumUsage } from '../sum-usage';

const text = lenient(z.string());
const tokens = z.int().nonnegative();

export const piUsage = z.object({
  input: tokens,
  output: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
});

export const content = z.union([z.string(), z.array(z.object({ type: z.string(), text }))]);

/** As Pi prints it, and as it keeps it in a session's file. */
export const assistantMessage = z.object({
  role: z.literal('assistant'),
  content,
  model: text,
  responseModel: text,
  usage: lenient(piUsage),
  stopReason: z.string(),
  errorMessage: text,
});
export type AssistantMessage = z.infer<typeof assistantMessage>;

export function textOf(parts: z.infer<typeof content>): string {
  if (typeof parts === 'string') return parts;
  return parts.flatMap((part) => (part.type === 'text' ? (part.text ?? []) : [])).join('\n\n');
}

export function hasFailed({ stopReason }: AssistantMessage): boolean {
  return stopReason === 'error' || stopReason === 'aborted';
}

/** Adds up requests. Pi gives zeros where a server counted nothing, and then the sum is unknown. */
export class TokenCount {
  private sum: Usage | null = null;
  private hasGap = false;

  addMessage(message: AssistantMessage): void {
    // A request that was turned away has cost nothing.
    if (!hasFailed(message) || isCounted(message.usage)) this.add(message.usage);
  }

  add(usage: z.infer<typeof piUsage> | undefined): void {
    if (usage === undefined || !isCounted(usage)) {
      this.hasGap = true;
      return;
    }
    this.sum = sumUsage(this.sum, {
      inputTokens: usage.input,
      outputTokens: usage.output,
      cacheReadTokens: usage.cacheRead,
      cacheWriteTokens: usage.cacheWrite,
    });
  }

  total(): Usage | null {
    return this.hasGap ? null : this.sum;
  }
}

function isCounted(usage: z.infer<typeof piUsage> | undefined): boolean {
  return Object.values(usage ?? {}).some((count) => count > 0);
}
