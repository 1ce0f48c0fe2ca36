import { counted, oneLine } from './plain-text';
import type { ToolStats, ToolUse } from './protocol/stats';
import { type Counter, COUNTERS, type Figure, type TokenSums } from './token-sums';

export const NOT_RECORDED = 'not recorded';

export const COUNTER_LABELS: Record<Counter, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
};

export const LOWER_BOUND_NOTE = '≥ marks a sum of which a part was not recorded.';

export function numberText(number: number): string {
  return number.toLocaleString('en-US');
}

export function figureText({ tokens, isPartial }: Figure): string {
  return tokens === null ? NOT_RECORDED : `${isPartial ? '≥ ' : ''}${numberText(tokens)}`;
}

export const SUM_HEADINGS = [...COUNTERS.map((counter) => COUNTER_LABELS[counter]), 'Total'];

export function sumCells(sums: TokenSums): string[] {
  return [...COUNTERS, 'total' as const].map((counter) => figureText(sums[counter]));
}

export function scopeText(scope: { task: string; subtree: boolean; descendants: number }): string {
  if (scope.descendants === 0) return scope.task;
  const below = counted(scope.descendants, 'task');
  return scope.subtree
    ? `${scope.task} and the ${below} nested under it`
    : `${scope.task} only, without the ${below} nested under it`;
}

export function reportedText({
  turns,
  reportedTurns,
}: Record<'turns' | 'reportedTurns', number>): string {
  return `${numberText(reportedTurns)} of ${counted(turns, 'agent turn')} reported usage`;
}

export function percentText(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`;
}

export const TOOL_HEADINGS = ['Tool', 'Calls', 'Tokens', 'Share', 'Per call', 'Errors'];

export const NO_TOOL_RECORD =
  "There is no tool record: no request has passed lazy's proxy since it began to keep one. That does not mean that no tool was called.";

type ToolRecord = NonNullable<ToolStats['record']>;

/** Cells under `TOOL_HEADINGS`, with the total last. */
export function toolRows({ tools, rest, total }: ToolRecord): string[][] {
  const row = (name: string, { calls, tokens, share, perCall, errors }: ToolUse): string[] => [
    name,
    numberText(calls),
    figureText(tokens),
    share === null ? '–' : percentText(share),
    perCall === null ? '–' : numberText(perCall),
    errors ? figureText({ tokens: errors.count, isPartial: errors.isPartial }) : '–',
  ];
  return [
    ...tools.map((tool) => row(oneLine(tool.name), tool)),
    ...(rest === null ? [] : [row(`(${rest.count} more)`, rest)]),
    row('All tools', total),
  ];
}

export function observedText({ requests, observedTokens }: ToolRecord): string {
  const answered = counted(requests, 'answered request');
  return observedTokens.tokens === null
    ? `The proxy saw ${answered}, and no usage.`
    : `The proxy saw ${figureText(observedTokens)} tokens in ${answered}. Every request sends the whole conversation again, so this is usually far more than the results below.`;
}

/** What goes under the table. */
export function toolNotes(record: ToolRecord): string[] {
  const { unmeasuredResults, unseenCalls, unrecordedTurns, tools } = record;
  const notes = [
    unmeasuredResults > 0 && `Size not recorded for ${counted(unmeasuredResults, 'result')}.`,
    unseenCalls.results > 0 &&
      `Left out of the table: ${counted(unseenCalls.results, 'result')} whose call lazy denied or never saw (tokens: ${figureText(unseenCalls.tokens)}).`,
    unrecordedTurns > 0 &&
      `Not covered: ${counted(unrecordedTurns, 'turn')} with no request on record.`,
    tools.length > 0 &&
      "Tokens is the text that a tool returned, counted once with the cl100k_base tokenizer. A provider's own count differs, and this is not the tool's share of a bill.",
  ];
  return notes.filter((note) => note !== false);
}
