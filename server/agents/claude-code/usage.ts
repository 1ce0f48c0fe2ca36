import type { Usage } from '../../../shared/turn';
import { sumUsage } from '../sum-usage';
import type { ResultEvent } from './events';

type Counts = Pick<ResultEvent, 'usage' | 'model_usage_since_last_result'>;

const NO_TOKENS: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
};

/** The run's tokens so far, with those of one more result. A figure that is missing stays unknown. */
export function addUsage(total: Usage | null, result: Counts): Usage | null {
  const parts = partsOf(result);
  return parts === null ? total : parts.reduce(sumUsage, total ?? NO_TOKENS);
}

function partsOf({ usage, model_usage_since_last_result: byModel }: Counts): Usage[] | null {
  if (byModel !== undefined) {
    return Object.values(byModel).map((model) => ({
      inputTokens: model.inputTokens ?? null,
      outputTokens: model.outputTokens ?? null,
      cacheReadTokens: model.cacheReadInputTokens ?? null,
      cacheWriteTokens: model.cacheCreationInputTokens ?? null,
    }));
  }
  if (usage === undefined) return null;
  return [
    {
      inputTokens: usage.input_tokens ?? null,
      outputTokens: usage.output_tokens ?? null,
      cacheReadTokens: usage.cache_read_input_tokens ?? null,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? null,
    },
  ];
}
