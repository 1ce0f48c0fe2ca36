import { join } from 'node:path';
import { writeFileSync, mkdirSync } from 'node:fs';
import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { interleavedMedians, millisecondsOf } from '../sampling';

const FILES = 1500;
const LINES = 200;
const WORDS = ['order', 'price', 'user', 'cart', 'total', 'item', 'stock', 'rate', 'note', 'date'];

/** From the request to the whole list of a large change, both unprepared and after a turn. */
export const fileList: Measure = {
  name: 'file-list',
  async take(run) {
    const project = await benchProject(run, { config: { runner: { type: 'host' } } });
    async function commit(folder: string, ...options: string[]) {
      await project.exec('git', '-C', folder, 'add', '--all');
      await project.exec('git', '-C', folder, 'commit', '--quiet', '--message', 'Work', ...options);
    }
    const root = join(project.home, 'project');
    writeSources(root, 'before');
    await commit(root);

    const { client } = await project.connect();
    const { code: task } = await client.call('lazy/tasks/create', { goal: 'Change many files' });
    const rest = () => client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 120 });
    await client.call('lazy/turns/start', { task });
    await rest();
    const { worktree, branch } = await client.call('lazy/tasks/get', { task });
    await project.exec('git', '-C', worktree!, 'rm', '-r', '--quiet', 'modules');
    writeSources(worktree!, 'after');
    await commit(worktree!);

    const floor = () =>
      millisecondsOf(() => project.exec('git', 'diff', '--numstat', '-M', 'main', branch));
    const timeList = () =>
      millisecondsOf(async () => {
        const { length } = await client.all('lazy/diff/files', { task });
        // The agent's own notes are one more.
        if (length !== FILES + 1) throw new Error(`The list has ${length} files.`);
      });

    const cold = await interleavedMedians(15, run.signal, {
      floor,
      async measured() {
        // A head that the daemon has never seen.
        await commit(worktree!, '--allow-empty');
        return timeList();
      },
    });
    const prepared = await interleavedMedians(15, run.signal, {
      floor,
      async measured(round) {
        await client.call('lazy/turns/unblock', { task, message: `Feedback ${round}` });
        await rest();
        return timeList();
      },
    });
    return [
      { name: 'File list, cold', unit: 'ms', ...cold, budget: { ratio: 1.3 } },
      { name: 'File list, after a turn', unit: 'ms', ...prepared, budget: { ratio: 0.1 } },
    ];
  },
};

/** Afterwards every file has a few lines edited, and one in thirty has also moved. */
function writeSources(root: string, version: 'before' | 'after') {
  for (let file = 0; file < FILES; file++) {
    const lines = Array.from({ length: LINES }, (_, line) => {
      const isEdited = version === 'after' && (line + file) % 40 === 0;
      return sourceLine(file * LINES + line, isEdited ? 'recompute' : 'compute');
    });
    const hasMoved = version === 'after' && file % 30 === 0;
    const folder = join(root, 'modules', hasMoved ? 'moved' : `area-${file % 50}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module-${file}.js`), lines.join(''));
  }
}

/** As in real code, most lines are unique while blank lines and braces repeat. */
function sourceLine(seed: number, verb: string) {
  const word = (salt: number) => WORDS[(Math.imul(seed + salt, 2654435761) >>> 8) % WORDS.length];
  if (verb === 'compute' && seed % 10 >= 8) return seed % 10 === 8 ? '}\n' : '\n';
  if (seed % 10 === 0) return `export function ${verb}_${word(1)}${seed}(${word(2)}) {\n`;
  return `  const ${word(1)}${seed % LINES} = ${verb}(${word(2)}.${word(3)}, ${seed});\n`;
}
