import MarkdownIt from 'markdown-it';
import { codeOf, copiedText, isShellInput, shownMarkdown } from './block-commands';
import type { VerificationStep } from './protocol/reports';

/** A block of a verification step that a shell can run. */
export interface VerifyBlock {
  /** From 1. */
  step: number;
  /** Where it begins in the step's text, from 0. */
  line: number;
  /** What Copy gives. */
  script: string;
  title: string;
  /** A step that is rewritten does not get the terminal of the old one. */
  place: string;
}

const parser = new MarkdownIt();

export function verifyBlocks(steps: readonly VerificationStep[]): VerifyBlock[] {
  return steps
    .flatMap(({ key, text }, index) =>
      parser
        .parse(shownMarkdown(text), {})
        .filter(({ type }) => type === 'fence')
        .map((token) => ({ ...codeOf(token), key, step: index + 1 }))
        .filter(({ code, language }) => isShellInput(code, language)),
    )
    .map(({ code, language, line, key, step }, index) => ({
      step,
      line,
      script: copiedText(code, language),
      title: `Verify ${index + 1}`,
      place: `verify:${index + 1}:${key}`,
    }));
}
