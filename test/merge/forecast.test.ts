import { expect, it } from 'vitest';
import { footprintOf, mayCollide } from '../../server/merge/forecast/footprint';
import { drivenProject } from './driven-project';

const LINES = Array.from({ length: 20 }, (_, line) => `${line}\n`).join('');

const AGENT = `case $LAZY_TASK in
  top) sed -i.x '1s/.*/top/' a; rm a.x ;;
  top-too) sed -i.x '1s/.*/too/' a; rm a.x; echo too > b ;;
  bottom) sed -i.x '20s/.*/bottom/' a; rm a.x ;;
  moves) mv src lib ;;
  adds) echo new > src/new ;;
  child) echo child > b ;;
esac
commit Work`;

it('names the files in which tasks conflict with their target or each other, as accept then finds', async () => {
  const p = await drivenProject({
    agent: AGENT,
    repository: { files: { a: LINES, b: 'b\n', 'src/one': 'one\n' } },
  });
  expect(await p.text('forecast')).toMatch(/nothing to merge/);
  for (const code of ['top', 'top-too', 'bottom', 'moves', 'adds']) await p.worked(code);
  await p.worked('child', 'bottom');
  await p.create('unstarted');
  p.commit({ b: 'by hand\n' });
  const refs = p.git('for-each-ref');
  const forecast = async () =>
    Object.fromEntries(
      (await p.client.all('lazy/forecast/list', { limit: 2 })).map(
        ({ task, withTarget, withTasks }) => [
          task,
          [
            ...(withTarget ? [`target: ${withTarget.files}`] : []),
            ...withTasks.map((other) => `${other.task}: ${other.files}`),
          ],
        ],
      ),
    );

  expect(await forecast()).toEqual({
    top: ['top-too: a'],
    'top-too': ['target: b', 'top: a'],
    bottom: [],
    moves: ['adds: lib/new'],
    adds: ['moves: lib/new'],
    child: [],
  });
  expect(p.git('for-each-ref')).toBe(refs);
  expect(await p.text('forecast', 'top-too')).toMatch(
    /conflicts with main in b\n {2}would conflict with top in a\n[^]*lazy sync top-too/,
  );
  expect(await p.refusal('forecast', 'unstarted')).toMatchObject({ code: 'wrong_status' });

  await p.call('merge/accept', 'top');
  expect(await forecast()).toMatchObject({ 'top-too': ['target: a,b'], bottom: [] });
  expect(await p.refused('merge/accept', 'top-too')).toMatchObject({
    code: 'merge_conflict',
    remedy: { files: ['a', 'b'] },
  });

  p.git('branch', '--move', 'main', 'trunk');
  const items = await p.lazy('forecast');
  expect(items.find(({ task }) => task === 'adds').problem.code).toBe('branch_not_found');
  expect(items.find(({ task }) => task === 'child').problem).toBeNull();
});

it('agrees with accept about a target that was put back', async () => {
  const p = await drivenProject({ agent: 'echo task > a; commit Work' });
  p.commit({ a: 'regretted\n' });
  await p.worked('t');
  p.git('reset', '--hard', 'HEAD^');

  expect(await p.refused('merge/accept', 't')).toMatchObject({ code: 'merge_conflict' });
  expect(await p.lazy('forecast')).toMatchObject([{ withTarget: { files: ['a'] } }]);
});

it.each([
  ['M a', 'M a', true],
  ['M a', 'M b', false],
  ['A x/a', 'A x/b', false],
  ['A x', 'A x/y/a', true],
  ['D x/a', 'A x/y/b', true],
  ['D x/a', 'A y/b', false],
])('asks git about "%s" against "%s": %s', (one, other, expected) => {
  const [a, b] = [one, other].map((text) =>
    footprintOf([{ status: text[0], path: text.slice(2) }]),
  );
  expect([mayCollide(a, b), mayCollide(b, a)]).toEqual([expected, expected]);
});
