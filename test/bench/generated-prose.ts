const WORDS = 30_000;
const COMMONEST = 'the a to and of in test it is for that file parser with error on case'.split(
  ' ',
);
/** Each letter about as often as in English. */
const LETTERS =
  'eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz';

/** Writes the same text in every run. A word's frequency is inverse to its rank, as in real prose. */
export function proseWriter() {
  let state = 1;
  const random = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
  const letter = () => LETTERS[Math.floor(random() * LETTERS.length)];
  const madeUp = () => Array.from({ length: 3 + Math.floor(random() * 7) }, letter).join('');
  const vocabulary = [...COMMONEST, ...Array.from({ length: WORDS }, madeUp)];
  const word = () => vocabulary[Math.floor(WORDS ** random()) - 1];
  return (words: number) => `${Array.from({ length: words }, word).join(' ')}.`;
}
