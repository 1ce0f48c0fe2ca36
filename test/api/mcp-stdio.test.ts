import { expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { suiteProject } from '../support/suite-project';

const p = suiteProject();

test('the official client starts the daemon, lists the tools and calls one', async () => {
  await p.lazy('create', '--goal', 'G', '--code', 'first');
  await p.lazy('daemon', 'stop');
  const builder = await mcpClient(p);

  expect(builder.client.getServerVersion()).toMatchObject({ name: 'lazy' });
  expect(await builder.client.ping()).toEqual({});
  expect(await builder.toolNames()).not.toContain('lazy_commit');
  expect(await builder.attempt('lazy_denied', { reason: 'No.' })).toEqual({
    isError: false,
    text: 'No.',
  });
  expect(builder.errors).toEqual([]);
});
