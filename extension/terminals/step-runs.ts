import type { VerificationStep } from '../../shared/protocol/reports';

/** One shell block of a step, as a terminal to open. */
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

/** The blocks are numbered through all the steps. */
export function stepRuns(steps: readonly VerificationStep[]): RunnableStep[] {
  let count = 0;
  return steps.map((step, index) => ({
    ...step,
    summary: summaryOf(step.text) ?? `Step ${index + 1}`,
    runs: step.commands.map((run, block) => ({
      run,
      title: `Verify ${++count}`,
      place: `step:${step.key}:${block}`,
    })),
  }));
}

function summaryOf(text: string): string | undefined {
  const [first = ''] = text.split('\n', 1);
  if (/^(```|~~~)/.test(first)) return undefined;
  return first.replace(/^#+ |\*\*|`|:$/g, '');
}
