import { expect, test } from 'vitest';
import { renderReport } from '../../server/cli/output/report-text';
import { fileReport, latestReport } from '../../server/review/reports/reports';
import type { LiveTurn } from '../../server/turns/live-turns';
import { divideChange } from '../../shared/divide-change';
import type { FileChange } from '../../shared/file-change';
import { LIMITS } from '../../shared/limits';
import { ADDS_ITS_OWN_FILE, drivenProject } from '../merge/driven-project';
import { project } from '../support/project';
import { addTask, openStore } from '../support/store';
import { callTool, PNG_BASE64 } from './tool-calls';

const report = (steps: string, artifact: string) =>
  callTool('lazy_report', {
    sections: [
      { kind: 'how_to_verify', body: steps },
      { kind: 'what_was_done', body: 'Added \x1b[31mcode.' },
    ],
    presentation: {
      groups: [
        { title: 'The core', items: [{ kind: 'file', file: 'src/' }] },
        { id: 'other-changes', title: 'Stale', items: [{ kind: 'file', file: 'gone' }] },
      ],
      screenshots: [{ artifact, caption: 'The page' }],
    },
  });

const AGENT = `case $turn in
1) mkdir src; echo x > src/x; echo c > c; commit Add
  echo ${PNG_BASE64} | base64 -d > "$HOME/shot"; echo '<svg/>' > "$HOME/fake.png"
  lazy-agent call lazy_artifact_add "{\\"path\\": \\"$HOME/shot\\"}"
  lazy-agent call lazy_artifact_add "{\\"path\\": \\"$HOME/fake.png\\"}"
  ${report('1. Look\n2. Run\n```sh\nnpm test\n```', 'shot')}
  ${report('1. Never filed', 'fake.png')};;
2) ${report('1. Look', 'shot')}
  echo y > src/y; commit More
  ${callTool('lazy_artifact_add', { path: 'c', name: 'shot' })};;
esac`;

test('a report gives steps, screenshots and regions that follow the change', async () => {
  const p = project({ agent: AGENT });
  const { turns } = await p.work('t');
  expect(turns[1].content).toContain('"namedButNotChanged":["gone"],"changedButNotNamed":["c"]');
  expect(turns[1].content).toContain('fake.png is not a raster image');

  const client = await p.connect();
  const latest = async () => (await client.call('lazy/reports/get', { task: 't' })).report!;
  const first = await latest();
  expect(first.steps).toMatchObject([{ text: 'Look' }, { commands: ['npm test'] }]);
  expect(renderReport(first)).toMatch(/shot: The page[^]*Added code\.[^]*1\. Look\n {2}2\. Run/);

  await client.call('lazy/turns/unblock', { task: 't', message: 'More.' });
  await p.lazy('wait', 't');
  expect(await latest()).toMatchObject({
    turn: 2,
    steps: [first.steps[0]],
    screenshots: [{ artifact: first.screenshots[0].artifact, mediaType: 'image/png' }],
    earlier: [{ turn: 1, superseded: true, steps: first.steps }],
  });
  const turnsAfter = async (cursor?: string) =>
    (await client.call('lazy/reports/list', { task: 't', cursor })).items.map(({ turn }) => turn);
  expect([await turnsAfter(), await turnsAfter('1')]).toEqual([[1, 2], [2]]);
  expect(await p.lazy('regions', 't')).toMatchObject([
    { id: 'the-core', files: ['src/x', 'src/y'], additions: 2 },
    { id: 'other-changes-2', fileCount: 0 },
    { id: 'other-changes', title: 'Other changes', files: ['c'] },
  ]);
});

test('without a walkthrough, a parent has a region for each accepted subtask', async () => {
  const walkthrough = callTool('lazy_report', {
    sections: [{ kind: 'what_was_done', body: 'All of it.' }],
    presentation: { groups: [{ title: 'Top', items: [{ kind: 'file', file: 'roof' }] }] },
  });
  const p = await drivenProject({
    agent: `if [ $LAZY_TASK = house ] && [ -e roof ]; then ${walkthrough} else ${ADDS_ITS_OWN_FILE}; fi`,
  });
  const regions = async () => (await p.call('reports/regions', 'house')).regions;
  await p.worked('house');
  await p.worked('open', 'house');
  for (const code of ['roof', 'other-changes', 'undone']) {
    await p.worked(code, 'house');
    await p.call('merge/accept', code);
    await p.rested('house');
  }
  await p.call('tasks/revert', 'undone');
  await p.rested('house');

  expect(await regions()).toMatchObject([
    { id: 'roof', owner: 'roof', title: 'Do roof', files: ['roof'], additions: 1 },
    { id: (await p.show('other-changes')).id, owner: 'other-changes', files: ['other-changes'] },
    {
      id: 'other-changes',
      owner: null,
      files: ['house'],
      summary: expect.stringContaining('1 of 3'),
    },
  ]);
  expect((await p.call('diff/files', 'house', { region: 'roof' })).items).toMatchObject([
    { path: 'roof' },
  ]);
  expect((await p.lazy('browse', 'house')).files[0]).toMatchObject({
    path: 'roof',
    region: 'roof',
  });

  await p.call('turns/unblock', 'house', { message: 'Walk me through it.' });
  await p.rested('house');
  expect(await regions()).toMatchObject([{ id: 'top', owner: null }, { id: 'other-changes' }]);
});

test('a group takes a renamed file by either name, and not a file that only begins like its folder', () => {
  const changes = [
    { path: 'new', oldPath: 'old' },
    { path: 'src2/x', oldPath: null },
  ] as FileChange[];
  const groups = ['old', './new', 'src'].map((file) => ({
    ...{ id: file, title: file, summary: '', tier: 'core' as const },
    items: [{ kind: 'file' as const, file }],
  }));
  const paths = divideChange(groups, changes).map((part) => part.changes.map(({ path }) => path));
  expect(paths).toEqual([['new'], ['new'], [], ['src2/x']]);
});

test('a report may have exactly 2 MiB, and one past that leaves the earlier one', () => {
  const store = openStore();
  const task = addTask(store, 't');
  const turn = { task: task.id, number: 1 } as LiveTurn;
  const saying = (body: string) => ({ sections: [{ kind: 'commentary' as const, body }] });
  const body = 'x'.repeat(LIMITS.text - JSON.stringify(saying('')).length);

  fileReport(store, turn, saying(body));
  expect(() => fileReport(store, turn, saying(`${body}!`))).toThrow('over the limit of 2 MiB');
  expect(latestReport(store, task)?.sections[0].body === body).toBe(true);
});
