import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addTask, openStore, PERSON } from '../support/store';
import { addTurn, marked, searchOf } from './search-store';

/** What the naive evaluator knows of a text. */
interface Known {
  kind: string;
  task: string;
  number: number | undefined;
  text: string;
}

interface Sample {
  written: string;
  holds: (known: Known) => boolean;
  /** The words and the kinds that it asks for, and those that it would ask for under a NOT. */
  asks: [Wish[], Wish[]];
}
type Wish = (known: Known) => boolean;

const UNITS = ['a', 'b', 'C', 'ab', 'Abc', 'é', 'É', 'Я', '数', '据', '_', '.', '"', '(', '😀'];
const word = fc
  .array(fc.constantFrom(...UNITS), { minLength: 1, maxLength: 4 })
  .map((units) => units.join(''));
const prose = fc
  .array(fc.tuple(word, fc.constantFrom('', ' ', '\n ')), { maxLength: 8 })
  .map((words) => words.flat().join(''));
const plain = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');

const TASKS = ['t-one', 't-two', 't-ten'];
const SCOPES = { turns: 'turn', journal: 'journal', tasks: 'task' };

const term = fc.array(word, { minLength: 1, maxLength: 2 }).map((words): Sample => {
  const text = words.join(' ');
  const holds = (known: Known) => plain(known.text).includes(plain(text));
  const written = /[ "(]/.test(text) ? JSON.stringify(text) : text;
  return { written, holds, asks: [[holds], []] };
});
const filter = fc.constantFrom<Sample>(
  ...Object.entries(SCOPES).map(([scope, kind]): Sample => {
    const holds = (known: Known) => known.kind === kind;
    return { written: `in:${scope}`, holds, asks: [[holds], []] };
  }),
  { written: 'task:T-T', holds: ({ task }) => task !== 't-one', asks: [[], []] },
  { written: '#odd', holds: ({ task }) => task === 't-one', asks: [[], []] },
  { written: 'status:abandoned', holds: ({ task }) => task === 't-ten', asks: [[], []] },
);
const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
  sample: fc.oneof(
    { maxDepth: 4 },
    term,
    term,
    filter,
    tie('sample').map(({ written, holds, asks }): Sample => ({
      written: `NOT ${written}`,
      holds: (known) => !holds(known),
      asks: [asks[1], asks[0]],
    })),
    ...[' ', ' AND ', ' OR '].map((operator) =>
      fc.tuple(tie('sample'), tie('sample')).map(([a, b]): Sample => ({
        written: `(${a.written}${operator}${b.written})`,
        holds: (known) =>
          operator === ' OR ' ? a.holds(known) || b.holds(known) : a.holds(known) && b.holds(known),
        asks: [
          [...a.asks[0], ...b.asks[0]],
          [...a.asks[1], ...b.asks[1]],
        ],
      })),
    ),
  ),
}));

function storeOf(texts: string[]) {
  const store = openStore();
  const tasks = TASKS.map((code) => addTask(store, code));
  store.tags.add(tasks[0].id, ['odd']);
  store.tasks.transition(tasks[2].id, 'abandoned', { actor: PERSON });
  const all = tasks.map(({ code, goal }): Known => ({
    kind: 'task',
    task: code,
    number: undefined,
    text: `${code}: ${goal}`,
  }));
  store.transaction(() => {
    for (const [number, text] of texts.entries()) {
      const { id, code: task } = tasks[number % tasks.length];
      if (number % 2 === 0) {
        addTurn(store, id, number, { reply: text });
        all.push(...['', text].map((each) => ({ kind: 'turn', task, number, text: each })));
      } else {
        all.push({ kind: 'journal', task, number: store.journal.add(id, text, PERSON).id, text });
      }
    }
  });
  return { all, search: searchOf(store) };
}

// The larger has enough texts for batches, and for narrowing by task.
test.each([
  [60, 1000],
  [900, 100],
])('in %i texts, finds just what reading each of them finds', (count, numRuns) => {
  const { all, search } = storeOf(fc.sample(prose, { seed: 1, numRuns: count }));
  let withHits = 0;

  const property = fc.property(sample, ({ written, holds, asks: [wishes] }) => {
    const expected = all.filter(
      (known) => holds(known) && (known.kind === 'task' || wishes.some((wish) => wish(known))),
    );
    const hits = search(written);

    expect(
      hits.map(({ kind, task, turn, entry }) => `${kind} ${task} ${turn ?? entry}`).sort(),
    ).toEqual(expected.map(({ kind, task, number }) => `${kind} ${task} ${number}`).sort());
    expect(hits.flatMap(marked).filter((mark) => mark === '' || mark !== mark.trim())).toEqual([]);
    if (hits.length > 0) withHits++;
  });
  fc.assert(property, { seed: 1, numRuns });

  expect(withHits).toBeGreaterThan(numRuns / 4);
});

test('--fuzzy finds a word after any one slip', () => {
  const letters = fc.stringMatching(/^[a-fé数]{5,12}$/u);
  const words = fc.sample(letters, { seed: 1, numRuns: 40 });
  const { search } = storeOf(words.map((each) => `So ${each}.`));
  const slips = [
    (a: string, b: string) => a + b.slice(1),
    (a: string, b: string) => `${a}x${b}`,
    (a: string, b: string) => `${a}x${b.slice(1)}`,
    (a: string, b: string) => a + b.charAt(1) + b.charAt(0) + b.slice(2),
  ];

  const property = fc.property(
    fc.constantFrom(...words),
    fc.constantFrom(...slips),
    fc.nat(11),
    (meant, slip, at) => {
      const typed = slip(meant.slice(0, at % meant.length), meant.slice(at % meant.length));

      expect(search(typed, { fuzzy: true }).map(({ excerpt }) => excerpt)).toContain(
        `So ${meant}.`,
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
