import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { callTool } from './tool-calls';

const READS_ATTACHMENTS = `for file in $(echo "$prompt" | sed -n 's/^- .*: .\\(.*\\).$/\\1/p'); do cat "$file"; done\n`;

test('an attachment reaches the agent once, and outlives its task', async () => {
  const p = project({ agent: READS_ATTACHMENTS });
  const file = join(p.box.folder, 'my $notes.txt');
  writeFileSync(file, 'Attached words');
  const refusal = await p.refusal('create', '--goal', 'G', '--code', 't', '--attach', 'missing');
  expect(refusal.code).toBe('file_unreadable');

  const task = await p.work('t', '--attach', file, '--attach', file);
  expect(task.turns[1].content.trim()).toBe('Attached words');
  const client = await p.connect();
  await client.call('lazy/turns/unblock', { task: 't', message: 'Again.' });
  await p.lazy('wait', 't');
  expect(p.prompt(task, 2)).not.toMatch(/^## Attached files/m);

  await p.lazy('close', 't', '--reason', 'Done', '--yes');
  expect(await p.text('artifact', 'list', 't')).toContain('my $notes.txt (attached to turn 1)');
  expect(await p.text('artifact', 'get', 't', 'my $notes.txt')).toBe('Attached words');
});

test('the largest artifact comes back byte for byte, and each limit is named', async () => {
  const p = project();
  const client = await p.connect();
  await client.call('lazy/tasks/create', { goal: 'G', code: 't' });
  const add = (name: string, bytes: Buffer) =>
    client.call('lazy/artifacts/add', { task: 't', name, base64: bytes.toString('base64') });

  const largest = randomBytes(LIMITS.artifact);
  expect((await add('../../.big', largest)).name).toBe('_big');
  const get = ['artifact', 'get', 't', '_big', '-o', 'copy'];
  await p.lazy(...get);
  writeFileSync(join(p.root, 'copy'), 'Mine');
  expect((await p.refusal(...get)).code).toBe('file_exists');
  expect(readFileSync(join(p.root, 'copy'), 'utf8')).toBe('Mine');
  await p.lazy(...get, '--yes');
  expect(readFileSync(join(p.root, 'copy')).equals(largest)).toBe(true);
  await expect(add('over', Buffer.alloc(LIMITS.artifact + 1))).rejects.toThrow('10 MiB');

  const results = await Promise.allSettled(
    Array.from({ length: LIMITS.artifactsPerTask }, (_, n) => add(`f${n}`, Buffer.from('x'))),
  );
  expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
    { reason: { code: 'too_many_artifacts' } },
  ]);
});

describeIf('engine', 'in a container', () => {
  test('an agent reads its attachments, and adds only files that it can see itself', async () => {
    const agent = `${READS_ATTACHMENTS}
      ln -s "$(cat outside)" link; head -c ${LIMITS.artifact + 1} /dev/zero > big; mkfifo pipe
      ${['link', 'big', 'pipe', 'a'].map((path) => callTool('lazy_artifact_add', { path })).join('')}
      ${callTool('lazy_artifact_get', { artifact: 'notes' })}
      rm link big pipe`;
    const p = project({ agent, runner: 'docker' });
    const file = join(p.box.folder, 'notes');
    writeFileSync(file, 'Attached words\n');
    writeFiles(p.root, { outside: file });
    p.git('add', 'outside');
    p.git('commit', '-m', 'Name a file of the host');

    const reply = (await p.work('t', '--attach', file)).turns[1].content;
    expect(reply).toMatch(
      /^Attached words\n[^]*link is not a file[^]*10 MiB[^]*pipe is not a file/,
    );
    expect(reply).toContain('"path":"/lazy/attachments/1-notes","text":"Attached words\\n"');
    expect(await p.lazy('artifact', 'list', 't')).toMatchObject([
      { name: 'notes', actor: 'human' },
      { name: 'a', actor: 'agent' },
    ]);
  });
});
