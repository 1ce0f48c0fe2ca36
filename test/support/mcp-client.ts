import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';
import { CLI } from './project';

/** The test's own time limit is the one that counts. */
const PATIENT = { timeout: 600_000 };

type Project = { root: string; env: Record<string, string> };

/** The official client on `lazy mcp`, as a builder of its own, for the current test. */
export async function mcpClient(p: Project) {
  const builder = await openMcpClient(p);
  onTestFinished(() => builder.client.close());
  return builder;
}

/** The caller closes its `client`. */
export async function openMcpClient({ root, env }: Project) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp'],
    cwd: root,
    env,
    stderr: 'ignore',
  });
  /** Whatever the client could not take for a message of the protocol. */
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport, PATIENT);

  async function attempt(name: string, input: object = {}, signal?: AbortSignal) {
    const request = { name, arguments: { ...input } };
    const options = { ...PATIENT, signal };
    const result = (await client.callTool(request, undefined, options)) as CallToolResult;
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    return { isError: result.isError === true, text };
  }

  return {
    client,
    errors,
    attempt,
    toolNames: async () => (await client.listTools({}, PATIENT)).tools.map(({ name }) => name),

    /** The JSON result of a tool that has to succeed. */
    async call(name: string, input: object = {}) {
      const { isError, text } = await attempt(name, input);
      if (isError) throw new Error(`${name} was refused: ${text}`);
      return JSON.parse(text);
    },

    /** The words of a tool that has to refuse. */
    async refusal(name: string, input: object = {}) {
      const { isError, text } = await attempt(name, input);
      if (!isError) throw new Error(`${name} was not refused: ${text}`);
      return text;
    },
  };
}
