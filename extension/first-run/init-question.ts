import { detectedFacts, setupProposal } from '../../shared/detection-text';
import { oneLine } from '../../shared/plain-text';
import type { Detection } from '../../shared/protocol/setup';

export interface InitChoice {
  title: string;
  setup: 'proposed' | 'none';
}

/** The dialog that shows what lazy found, before it writes anything. */
export function initQuestion(found: Detection): { detail: string; choices: InitChoice[] } {
  const proposal = setupProposal(found);
  const paragraphs = [
    Object.entries(detectedFacts(found)).map(([name, value]) => `${name}: ${value}`),
    proposal === null ? [] : [`lazy proposes to ${proposal}.`],
    found.problems.length === 0 ? [] : ['Before your first task:'],
    ...found.problems.map(({ message, remedy }) => [`• ${message} ${remedy.next}`]),
    [`This writes ${found.path}.`],
  ];
  return {
    detail: paragraphs
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.map(oneLine).join('\n'))
      .join('\n\n'),
    choices: [
      { title: 'Set Up', setup: 'proposed' },
      ...(proposal === null
        ? []
        : [{ title: 'Set Up Without the Command', setup: 'none' } as const]),
    ],
  };
}
