import { type Effort, EFFORTS } from '../../../shared/turn';

/** Codex passes on any effort, and a provider refuses one that the model does not have. */
export function effortFor(model: string | null, effort: Effort | null): Effort | null {
  if (effort === null) return null;
  const highest = highestEffort(model);
  return EFFORTS.indexOf(effort) > EFFORTS.indexOf(highest) ? highest : effort;
}

function highestEffort(model: string | null): Effort {
  if (model === null) return 'max';
  const [, major, minor = '0'] = /(?:^|[/.])gpt-(\d+)(?:\.(\d+))?/.exec(model) ?? [];
  const isAtLeast = (fifth: number): boolean =>
    Number(major) > 5 || (Number(major) === 5 && Number(minor) >= fifth);
  if (isAtLeast(6)) return 'max';
  return isAtLeast(2) ? 'xhigh' : 'high';
}
