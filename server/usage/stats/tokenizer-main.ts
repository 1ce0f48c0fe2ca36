import { countTokens, setMergeCacheSize } from 'gpt-tokenizer/encoding/cl100k_base';

/** The encoder's time grows with the square of an unbroken run, so a longer one is cut. */
const LONGEST_RUN = 1000;
const RUNS = new RegExp(`\\S{1,${LONGEST_RUN}}|\\s{1,${LONGEST_RUN}}`, 'gu');
/** A result that spells out one of the encoding's control tokens is text like any other. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

setMergeCacheSize(5000);
// Only the channel keeps this process alive, so it ends with the daemon.
process.on('message', (text: string) => process.send?.(sizeOf(text)));

function sizeOf(text: string): number {
  let tokens = 0;
  let from = 0;
  for (const { 0: run, index } of text.matchAll(RUNS)) {
    if (run.length < LONGEST_RUN) continue;
    tokens += countTokens(text.slice(from, index + run.length), AS_TEXT);
    from = index + run.length;
  }
  return tokens + countTokens(text.slice(from), AS_TEXT);
}
