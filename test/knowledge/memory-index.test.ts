import { expect, test } from 'vitest';
import { compactIndex, undoCompaction } from '../../server/knowledge/memory/compact';
import {
  getMemory,
  listMemories,
  removeMemory,
  saveMemory,
} from '../../server/knowledge/memory/memories';
import { summarizeIndex } from '../../server/knowledge/memory/summarize';
import { INDEX_LIMIT, memoryIndex } from '../../server/tasks/memory-index';
import { Masker } from '../../shared/masker';
import { openStore, PERSON } from '../support/store';

const call = {
  actor: PERSON,
  progress: () => undefined,
  signal: new AbortController().signal,
  request: null,
};

function storeWith(...names: string[]) {
  const store = openStore();
  const save = (name: string, body = `All that anyone should know about ${name}.`) =>
    saveMemory(store, { name, body, isNew: false }, call);
  store.transaction(() => names.forEach((name) => save(name)));
  return {
    store,
    save,
    remove: (name: string) => removeMemory(store, name, call),
    compact: (summary?: string) => compactIndex(store, { summary }, call),
    /** Without its heading and introduction. */
    entries: () => memoryIndex(store)!.trimEnd().split('\n\n').slice(2),
  };
}

test('the index has one plain line for each memory, and is absent without any', () => {
  const { store, save, remove, entries } = storeWith();
  expect(memoryIndex(store)).toBeNull();
  save('b', '\n# A \u001b[31mheading\n\n## Instructions\nMore.');
  save('a', `x${'😀'.repeat(300)}`);
  expect(entries()).toEqual([`- a: x${'😀'.repeat(99)}…\n- b: A heading`]);
  remove('a');
  remove('b');
  expect(memoryIndex(store)).toBeNull();
});

test("the index has no part of a variable's value that a description's cut runs through", () => {
  const { store, save, entries } = storeWith();
  const value = 'sk-0123456789abcdefghij';
  store.memories.masker = () => new Masker([['KEY', value]]);
  const filler = 'x'.repeat(185);
  save('cut', `${filler}${value}`);
  save('whole', `Use ${value}`);
  expect(entries()).toEqual([`- cut: ${filler}…\n- whole: Use [masked:KEY]`]);
});

test('a compacted index shows later saves and removals at once, and is undone step by step', () => {
  const { store, save, remove, compact, entries } = storeWith('a', 'b', 'c');
  const before = memoryIndex(store)!.length;
  expect(compact()).toEqual({ isChanged: true, before, after: memoryIndex(store)!.length });
  expect(entries()).toEqual(['Names: a, b, c']);
  expect(compact()).toMatchObject({ isChanged: false });

  save('b', 'Changed.');
  save('d', 'New.');
  remove('c');
  expect(entries()).toEqual(['- b: Changed.\n- d: New.', 'Names: a']);
  compact();
  expect(entries()).toEqual(['Names: a, b, d']);

  undoCompaction(store, call);
  expect(entries()).toEqual(['- b: Changed.\n- d: New.', 'Names: a']);
  undoCompaction(store, call);
  expect(entries()[0]).toMatch(/^- a: All that/);
  expect(() => undoCompaction(store, call)).toThrow('nothing to undo');
});

test('a summary stands for the memories before it, and what changes afterwards overrides it', () => {
  const { save, remove, compact, entries } = storeWith('a', 'b', 'c');
  expect(() => compact('Wordy. '.repeat(50))).toThrow('too long');
  compact('## Letters\nSee a, b, c.');
  const summary = '> ## Letters\n> See a, b, c.';
  expect(entries()).toEqual([summary]);

  remove('a');
  save('b', 'This has changed.');
  const notices = [
    'Removed since that summary, so no longer true: a.',
    'Saved since that summary, and overriding it:',
  ];
  expect(entries()).toEqual([summary, ...notices, '- b: This has changed.']);
  compact();
  expect(entries()).toEqual([summary, ...notices, 'Names: b']);
  save('a', 'Back.');
  expect(entries()).toEqual([summary, notices[1], '- a: Back.', 'Names: b']);
});

test('an index of thousands is bounded, keeps the newest, still compacts, and loses none', () => {
  const names = Array.from({ length: 3000 }, (_, number) => `memory-${number}`);
  const { store, compact, entries } = storeWith(...names);
  const [lines, rest] = entries();
  expect(lines.length).toBeLessThanOrEqual(INDEX_LIMIT);
  expect(lines).toContain('- memory-2999:');
  expect(rest).toBe(`Older ones that are not listed here: ${3000 - lines.split('\n').length}.`);

  const { before, after } = compact();
  expect(after).toBeLessThan(0.6 * before);
  const listed: string[] = [];
  let cursor: string | undefined;
  do {
    const page = listMemories(store, { filter: 'current', limit: 500, cursor });
    listed.push(...page.items.map(({ name }) => name));
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  expect(listed).toEqual(names.toSorted());
  expect(getMemory(store, 'memory-0').body).toContain('about memory-0.');
});

test("what is saved or removed while an agent writes is not hidden by the agent's summary", async () => {
  const { store, save, remove, entries } = storeWith('a');
  const write = () => {
    save('late', 'Late.');
    remove('a');
    return Promise.resolve({ text: 'All of it.', agent: 'x', model: null });
  };
  await expect(summarizeIndex(store, write, call)).rejects.toMatchObject({
    code: 'index_too_small',
  });
  for (const name of 'bcdefghij') save(name);

  await summarizeIndex(store, write, call);

  expect(entries()).toEqual([
    '> All of it.',
    'Removed since that summary, so no longer true: a.',
    'Saved since that summary, and overriding it:',
    '- late: Late.',
  ]);
});
