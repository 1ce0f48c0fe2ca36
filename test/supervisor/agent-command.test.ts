import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import type { LinkService } from '../../server/runner/environment';
import { hostEnvironment, runShell, TASK } from '../runner/pool';

/** A shell in an environment whose MCP service is the official SDK's, set up as the daemon's is. */
async function agentShell() {
  const mcp: LinkService = async ({ request, response }) => {
    if (request.headers.authorization !== 'Bearer turn-token') {
      response.writeHead(401).end('This turn has ended.');
      return;
    }
    const server = new McpServer({ name: 'test', version: '1' });
    const inputSchema = { message: z.string(), files: z.array(z.string()).optional() };
    server.registerTool('commit', { description: 'Commits.', inputSchema }, ({ message }) =>
      pool.whilePaused(TASK, async () => ({ content: [{ type: 'text' as const, text: message }] })),
    );
    server.registerTool('refuse', {}, () => ({
      isError: true,
      content: [{ type: 'text', text: 'Nothing to commit.' }],
    }));
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(
      request as unknown as IncomingMessage,
      response as unknown as ServerResponse,
    );
  };
  const { environment, pool } = await hostEnvironment({ mcp });
  const env = { LAZY_MCP_URL: environment.urls.mcp, LAZY_MCP_TOKEN: 'turn-token' };
  return async (script: string) => {
    const { stdout, stderr, exit } = await runShell(environment, script, env);
    return { stdout, stderr, code: exit.kind === 'exited' ? exit.code : exit.kind };
  };
}

test('a call prints its result, although the tool pauses the caller meanwhile', async () => {
  const run = await agentShell();
  expect(await run(`lazy-agent call commit '{"message": "Add é"}'`)).toEqual({
    stdout: 'Add é\n',
    stderr: '',
    code: 0,
  });
});

test('arguments can come on stdin, and a long result is printed whole', async () => {
  const run = await agentShell();
  const json = `node -e 'console.log(JSON.stringify({ message: "x".repeat(1e6) }))'`;
  expect((await run(`${json} | lazy-agent call commit -`)).stdout).toHaveLength(1_000_001);
});

test('tools lists names, arguments and descriptions', async () => {
  const run = await agentShell();
  expect((await run('lazy-agent tools')).stdout).toBe(
    'commit(message, files?)\n  Commits.\nrefuse()\n',
  );
});

test("tools with a name prints that tool's whole schema", async () => {
  const run = await agentShell();
  const [heading, schema] = (await run('lazy-agent tools commit')).stdout.split('\n\n');
  expect(heading).toBe('commit(message, files?)\n  Commits.');
  expect(JSON.parse(schema).properties.files).toMatchObject({ items: { type: 'string' } });
});

test('a refusal or a failure exits 1 with its cause on stderr', async () => {
  const run = await agentShell();
  for (const [script, cause] of [
    ['lazy-agent call refuse', 'Nothing to commit.'],
    ['lazy-agent call unheard_of', 'unheard_of'],
    ['lazy-agent tools unheard_of', 'no tool "unheard_of"'],
    ['LAZY_MCP_TOKEN=old lazy-agent call refuse', 'This turn has ended.'],
    ['LAZY_MCP_URL= lazy-agent tools', 'LAZY_MCP_URL'],
  ]) {
    expect(await run(script)).toEqual({
      stdout: '',
      stderr: expect.stringContaining(cause),
      code: 1,
    });
  }
});

test('bad usage exits 2, and --help exits 0', async () => {
  const run = await agentShell();
  const usage = expect.stringContaining('Usage:');
  for (const args of [
    '',
    'dance',
    'call',
    'call commit {',
    'call commit []',
    'call commit {} {}',
  ]) {
    expect(await run(`lazy-agent ${args}`)).toEqual({ stdout: '', stderr: usage, code: 2 });
  }
  expect(await run('lazy-agent --help')).toEqual({ stdout: usage, stderr: '', code: 0 });
});
