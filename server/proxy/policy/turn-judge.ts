import type { ModelGrant } from '../grants';
import type { Traffic } from '../traffic';
import { denialOf, explanationOf, type PolicySettings, type ToolCall } from './rules';

/** What to tell the agent of a call that may not run, or null if it may. */
export type Judge = (call: ToolCall) => string | null;

/** A judge that reports each denial as one of this turn's. */
export function turnJudge(
  settings: PolicySettings,
  { task, turn }: Pick<ModelGrant, 'task' | 'turn'>,
  traffic: Traffic,
): Judge {
  return (call) => {
    const denial = denialOf(call, settings);
    if (denial === null) return null;
    traffic.report('denial', { task, turn, kind: 'tool', ...denial });
    return explanationOf(denial);
  };
}
