/** The scripted agent knows these by their codes. A real agent goes by the words. */
export const SAMPLE_TASKS = [
  {
    code: 'lost-cents',
    goal: 'Stop losing cents when a bill does not split evenly',
    prompt: 'split(1000, 3) adds up to 999. Fix it in split.mjs, and add a test.',
  },
  {
    code: 'add-tip',
    goal: 'Add a way to include a tip',
    prompt: 'Add withTip(cents, percent) in tip.mjs, with tests in tip.test.mjs.',
  },
  {
    code: 'usage-docs',
    goal: 'Show an example in the README',
    prompt: 'Add a short usage section for split to README.md.',
  },
] as const;

export const SAMPLE_FEEDBACK = {
  code: 'add-tip',
  message: 'Throw a RangeError for a negative percentage, and test it.',
} as const;
