import type { Usage } from '../../shared/turn';

/** `total` is null before the first part. A figure that any part lacks stays unknown. */
export function sumUsage(total: Usage | null, part: Usage): Usage {
  if (total === null) return part;
  const add = (field: keyof Usage): number | null =>
    total[field] === null || part[field] === null ? null : total[field] + part[field];
  return {
    inputTokens: add('inputTokens'),
    outputTokens: add('outputTokens'),
    cacheReadTokens: add('cacheReadTokens'),
    cacheWriteTokens: add('cacheWriteTokens'),
  };
}
