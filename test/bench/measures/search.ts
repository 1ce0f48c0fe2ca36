import { createHash } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { installedSqliteDriver } from '../../../server/home/sqlite-driver';
import { Store } from '../../../server/store/store';
import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { benchProject } from '../bench-project';
import { type BenchRun, BUNDLES } from '../bench-run';
import { proseWriter } from '../generated-prose';
import type { Measure, Row } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

const TURNS_PER_TASK = 10;
const ROUNDS = 31;
const RARE_TURNS = 10;
const WORDS = [
  { name: 'rare word', query: 'idempotent', hits: RARE_TURNS },
  { name: 'common word', query: 'parser', hits: 20 },
];

/** The first page of hits in 200,000 turns, beside the same in 20,000 and beside grep. */
export const search: Measure = {
  name: 'search',
  async take(run) {
    const small = await searchedProject(run, 20_000);
    const large = await searchedProject(run, 200_000);
    const rows: Row[] = [];
    for (const word of WORDS) {
      const measured = () => large.search(word);
      const floors = [
        { name: `Search, ${word.name}`, ratio: 2, floor: () => small.search(word) },
        { name: `Search, ${word.name}, grep`, ratio: 1, floor: () => large.grep(word.query) },
      ];
      for (const { name, ratio, floor } of floors) {
        const medians = await interleavedMedians(ROUNDS, run.signal, { floor, measured });
        rows.push({ name, unit: 'ms', ...medians, budget: { ratio } });
      }
    }
    return rows;
  },
};

async function searchedProject(run: BenchRun, turns: number) {
  const [store, text] = ['db', 'txt'].map((type) => join(run.folder, `turns-${turns}.${type}`));
  await generate(run, turns, { store, text });
  const { exec, connect } = await benchProject(run, { store });
  rmSync(store);
  const { client } = await connect();
  return {
    grep: (word: string) => millisecondsOf(() => exec('grep', '-F', '-c', word, text)),
    search: ({ query, hits }: { query: string; hits: number }) =>
      millisecondsOf(async () => {
        const { items } = await client.call('lazy/search/query', { query });
        if (items.length !== hits)
          throw new Error(`${query} has ${items.length} hits, not ${hits}.`);
      }),
  };
}

/** The index grows a text at a time, as in use. The turns' texts go into a plain file too. */
async function generate(run: BenchRun, turns: number, paths: { store: string; text: string }) {
  const store = Store.open(installedSqliteDriver(BUNDLES), paths.store);
  const prose = proseWriter();
  function addTask(first: number) {
    const code = `past-${first}`;
    const id = createHash('md5').update(code).digest('hex') as TaskId;
    const agent = { agent: 'clock', model: null, effort: null };
    const goal = prose(8);
    store.tasks.insert(
      { id, code, goal, type: 'task', branch: `lazy/${code}`, target: 'main', ...agent },
      SYSTEM,
    );
    store.prompts.add(id, { goal, prompt: prose(60) }, SYSTEM);
    for (let number = 1; number <= TURNS_PER_TASK; number++) {
      const isRare = (first + number) % (turns / RARE_TURNS) === 0;
      const [content, reply] = [prose(30), `${prose(120)}${isRare ? ' It is idempotent.' : ''}`];
      const turn = {
        task: id,
        number,
        kind: 'work' as const,
        ...agent,
        promptVersion: 1,
        commitBefore: id,
      };
      store.turns.begin(turn, { actor: SYSTEM, content });
      store.turns.end(turn, {
        outcome: 'completed',
        cause: null,
        commitAfter: id,
        usage: null,
        model: null,
        reply,
      });
      appendFileSync(paths.text, `${content}\n${reply}\n`);
    }
    store.tasks.transition(id, 'abandoned', { actor: SYSTEM });
  }
  try {
    for (let done = 0; done < turns;) {
      store.transaction(() => {
        for (const end = done + 1000; done < end; done += TURNS_PER_TASK) addTask(done);
      });
      await setImmediate();
      run.signal.throwIfAborted();
    }
  } finally {
    store.close();
  }
}
