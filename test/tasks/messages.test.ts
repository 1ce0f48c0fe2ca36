import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { textOf } from '../support/project';

/** Leaves a task waiting for one that is closed, which needs a person and has nobody to tell. */
async function strand(p, code, reason = 'Not wanted') {
  await p.create(`${code}-first`);
  await p.lazy('create', '--code', code, '--goal', reason, '--after', `${code}-first`);
  await p.call('tasks/close', `${code}-first`, { reason });
}

it('files what needs a person, runs notify_command once for it, and keeps it until it is read', async () => {
  const notify_command =
    'printf "%s|%s|%s|%s\\n" "$LAZY_MESSAGE_ID" "$LAZY_TASK" "$LAZY_MESSAGE_TITLE" "$ANTHROPIC_API_KEY" >> told';
  const p = await drivenProject({
    config: { daemon: { notify_command } },
    env: { ANTHROPIC_API_KEY: 'made-up-key' },
  });
  const told = () => textOf(join(p.root, 'told'));
  expect(await p.text('messages')).toBe('No unread messages.\n');

  await strand(p, 'one', '$(touch injected)');
  await expect.poll(told).toMatch(/^1\|one\|.*one.*\|\n$/);
  await strand(p, 'two');
  await expect.poll(told).toMatch(/^1\|.*\n2\|two\|.*\n$/);
  expect(existsSync(join(p.root, 'injected'))).toBe(false);

  await p.killDaemon();
  expect(await p.lazy('messages')).toMatchObject([
    { id: 2, task: 'two', state: 'unread', remedy: { command: 'lazy start two' } },
    { id: 1, task: 'one', state: 'unread' },
  ]);
  expect(await p.text('status')).toMatch(/2 unread messages/);
  expect(await p.refusal('messages', 'read', '1', '9')).toMatchObject({
    code: 'message_not_found',
  });
  expect(await p.lazy('messages', 'read', '1')).toEqual({ marked: 1, unread: 1 });

  await p.lazy('start', 'two');
  await expect.poll(() => p.lazy('messages')).toEqual([]);
  const client = await p.connect();
  expect(await client.all('lazy/messages/list', { filter: 'all', limit: 1 })).toMatchObject([
    { state: 'resolved' },
    { state: 'read' },
  ]);
});

it('files one message about a notify_command that fails, and resolves it once that works', async () => {
  const p = await drivenProject({
    config: { daemon: { notify_command: 'echo no display >&2; exit 3' } },
  });
  const failures = async () =>
    (await p.client.all('lazy/messages/list', { filter: 'all' })).filter(
      ({ code }) => code === 'notify_failed',
    );

  await strand(p, 'one');
  await strand(p, 'two');
  await expect
    .poll(failures)
    .toMatchObject([
      { message: 'daemon.notify_command ended with 3. no display', state: 'unread' },
    ]);

  p.configure({ daemon: { notify_command: 'true' } });
  await strand(p, 'three');
  await expect.poll(failures).toMatchObject([{ state: 'resolved' }]);
});

it('does not turn a notify_command that is an Electron program into Node', async () => {
  const notify_command = 'echo "${ELECTRON_RUN_AS_NODE-unset}" > told';
  const p = await drivenProject({ config: { daemon: { notify_command } } });
  await strand(p, 'one');
  await expect.poll(() => textOf(join(p.root, 'told'))).toBe('unset\n');
});
