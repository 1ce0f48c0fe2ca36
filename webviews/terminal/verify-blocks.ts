import { useMemo } from 'preact/hooks';
import type { VerificationStep } from '../../shared/protocol/reports';
import { copiedText, isShellInput } from '../markdown/block-commands';
import { codeOf, type MarkdownNode, parseShown } from '../markdown/markdown-tree';
import { useTaskRead } from '../review/task-scope';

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

/** Those of the task's current steps, in order. Undefined while they are being read. */
export function useVerifyBlocks(): VerifyBlock[] | undefined {
  const reading = useTaskRead('lazy/reports/get');
  return useMemo(
    () => (reading.kind === 'loading' ? undefined : blocksOf(reading.value?.report?.steps ?? [])),
    [reading],
  );
}

function blocksOf(steps: readonly VerificationStep[]): VerifyBlock[] {
  return steps
    .flatMap(({ key, text }, index) =>
      fencesIn(parseShown(text))
        .map(({ token }) => ({ ...codeOf(token), key, step: index + 1 }))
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

function fencesIn(nodes: readonly MarkdownNode[]): MarkdownNode[] {
  return nodes.flatMap((node) => (node.token.type === 'fence' ? node : fencesIn(node.children)));
}
