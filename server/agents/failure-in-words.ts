import type { AgentFailure } from './harness';

/** The first that matches counts. */
const SIGNS: [RegExp, Exclude<AgentFailure['kind'], 'failed' | 'crash' | 'session_lost'>][] = [
  [/usage limit|spend(?:ing)? limit|quota (?:is )?exceeded|insufficient_quota/i, 'usage_limit'],
  [/\b401\b|unauthenticated|unauthorized|authentication (?:required|failed)/i, 'auth'],
  [/api key.{0,20}invalid|invalid.{0,20}api key/i, 'auth'],
  [/cannot use this model|invalid model|model.{0,80} not (?:found|exist)/i, 'config'],
  [/\b(?:429|50[0234]|529)\b|rate.?limit|overloaded|resource_exhausted|high demand/i, 'overload'],
  [/\bE(?:CONN\w+|TIMEDOUT|NOTFOUND)\b|\[unavailable\]|connection (?:lost|failed)/i, 'network'],
];

/** What an agent's own words on a failure amount to, for one that gives no code. */
export function failureInWords(detail: string): AgentFailure | null {
  const kind = SIGNS.find(([sign]) => sign.test(detail))?.[1];
  if (kind === undefined) return null;
  return kind === 'usage_limit' ? { kind, detail, resetsAt: null } : { kind, detail };
}
