import { z } from 'zod';
import { Refusal } from '../../../../shared/refusal';
import { fill } from '../../../turns/compose-prompt';
import type { ToolKit } from '../tool-kit';
import { CODE_MINUTES, type Redemption } from './codes';
import type { Level } from './levels';
import howToConfirm from './prompts/confirm.md?raw';

export interface PushBack {
  tool: string;
  level: Level;
  /** What the code is good for: the task, its head, and the arguments that matter. */
  subject: object;
  text: string;
}

const NOT_TAKEN: Record<Exclude<Redemption, 'confirmed'>, string> = {
  unknown: 'That confirmation code has been used, or was not given to you.',
  expired: 'That confirmation code has expired.',
  mismatched: 'That confirmation code was for another call, or the task has changed since.',
};

const field = {
  confirmation_code: z
    .string()
    .max(100)
    .optional()
    .describe('Leave it out at first. If lazy asks you to confirm, it gives you the code.'),
};

/** A task's agent is never asked to confirm, so its tools lack the input, which reads as left out. */
export function confirmationField({ caller }: ToolKit): typeof field {
  return caller.kind === 'builder' ? field : ({} as typeof field);
}

/** Refuses with the push-back and a new code, unless `code` was given for this very call. */
export function requireConfirmation(
  { caller, services: { confirmationCodes: codes } }: ToolKit,
  { tool, level, subject, text }: PushBack,
  code: string | undefined,
): void {
  if (caller.kind !== 'builder') return;
  const call = { tool, level, subject };
  const redemption = code ? codes.redeem(caller.session, code.trim(), call) : null;
  // A code that no longer fits says that the builder has read something else, however small this is.
  if (redemption === 'confirmed' || (level === 'none' && redemption !== 'mismatched')) return;
  const heading = `Confirmation needed (${level === 'none' ? 'light' : level}). Nothing has been done.`;
  const lines = [...(redemption === null ? [] : [NOT_TAKEN[redemption]]), heading, '', text];
  const values = { tool, code: codes.issue(caller.session, call), minutes: String(CODE_MINUTES) };
  throw new Refusal('confirmation_required', `${lines.join('\n').trimEnd()}\n`, {
    next: fill(howToConfirm, values).trim(),
  });
}
