import type { VerificationStep } from '../../shared/protocol/reports';
import { verifyBlocks } from '../../shared/verify-blocks';

/** One shell block of a step, as a terminal to open. Control characters are spelled out in `run`. */
export interface StepRun {
  run: string;
  title: string;
  place: string;
}

export interface RunnableStep extends VerificationStep {
  /** Its first line of prose. */
  summary: string;
  runs: StepRun[];
}

export function stepRuns(steps: readonly VerificationStep[]): RunnableStep[] {
  const blocks = verifyBlocks(steps);
  return steps.map((step, index) => ({
    ...step,
    summary: summaryOf(step.text) ?? `Step ${index + 1}`,
    runs: blocks
      .filter((block) => block.step === index + 1)
      .map(({ script, title, place }) => ({ run: script, title, place })),
  }));
}

function summaryOf(text: string): string | undefined {
  const [first = ''] = text.split('\n', 1);
  if (/^(```|~~~)/.test(first)) return undefined;
  return first.replace(/^#+ |\*\*|`|:$/g, '');
}
