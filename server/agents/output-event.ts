import type { AgentEvent } from './harness';

/** Whole lines of readable output, or no event for no text. */
export function output(text: string): AgentEvent[] {
  return text.trim() === '' ? [] : [{ kind: 'output', text: `${text.trimEnd()}\n` }];
}
