// An agent on the protocol's own SDK. It does what the test has put in its plan, and keeps a record.
import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk/unstable';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export type AcpStep =
  | { say: string }
  | { ask: Omit<acp.ToolCall, 'toolCallId'>; run?: string }
  | { tool: string; input: Record<string, unknown> }
  | { fetch: string }
  | { end: acp.PromptResponse }
  | { error: [code: number, message: string] }
  | { exit: number }
  | 'await cancel'
  | 'stay';

const { HOME, STAND_IN: folder, CAN = '', MODEL_BASE, MODEL_KEY } = process.env;
const isNudge = process.env.LAZY_TURN_KIND === 'nudge';
const record = (entry: object) =>
  isNudge || appendFileSync(`${folder}/record`, `${JSON.stringify(entry)}\n`);
const select = (id: string, category: string, values: string[]): acp.SessionConfigOption => ({
  ...{ id, name: id, category, type: 'select', currentValue: values[0] },
  options: values.map((value) => ({ value, name: value })),
});
const configOptions = [
  select('engine', 'model', ['small', 'big']),
  select('depth', 'thought_level', ['low', 'high']),
];

let servers: acp.McpServer[] = [];
let onCancel = (): void => undefined;

async function callTool(name: string, input: Record<string, unknown>) {
  const server = servers.find((each) => each.name === 'lazy')!;
  const table = (pairs: acp.HttpHeader[]) =>
    Object.fromEntries(pairs.map((p) => [p.name, p.value]));
  const client = new Client({ name: 'stand-in', version: '1' });
  if ('command' in server) {
    await client.connect(new StdioClientTransport({ ...server, env: table(server.env) }));
  } else if ('url' in server) {
    const requestInit = { headers: table(server.headers) };
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  }
  const { tools } = await client.listTools();
  const result = await client.callTool({ name, arguments: input });
  record({ tools: tools.map((tool) => tool.name), result });
  await client.close();
}

async function follow(client: acp.AgentContext, sessionId: string): Promise<acp.PromptResponse> {
  const update = (update: acp.SessionUpdate) =>
    client.notify('session/update', { sessionId, update });
  const plan: AcpStep[] = JSON.parse(readFileSync(`${folder}/plan`, 'utf8'));
  for (const step of isNudge ? [] : plan) {
    if (step === 'stay') {
      setInterval(() => undefined, 1000);
    } else if (step === 'await cancel') {
      await new Promise<void>((resolve) => {
        onCancel = resolve;
        record({ waiting: true });
      });
      return { stopReason: 'cancelled' };
    } else if ('say' in step) {
      await update({
        sessionUpdate: 'agent_message_chunk',
        content: { type: 'text', text: step.say },
      });
    } else if ('ask' in step) {
      const toolCallId = randomUUID();
      await update({ sessionUpdate: 'tool_call', toolCallId, ...step.ask });
      const kinds = ['allow_always', 'allow_once', 'reject_once'] as const;
      const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
      const asked = { sessionId, toolCall: { toolCallId }, options };
      const { outcome } = await client.request('session/request_permission', asked);
      const permission = outcome.outcome === 'selected' ? outcome.optionId : 'cancelled';
      record({ permission });
      if (step.run !== undefined && permission.startsWith('allow')) execSync(step.run);
    } else if ('tool' in step) {
      await callTool(step.tool, step.input);
    } else if ('fetch' in step) {
      const headers = { authorization: `Bearer ${MODEL_KEY}` };
      const answer = await fetch(MODEL_BASE + step.fetch, { method: 'POST', headers, body: '{}' });
      record({ key: MODEL_KEY, status: answer.status });
      if (!answer.ok) throw new Error('The model said no');
    } else if ('error' in step) {
      throw new acp.RequestError(...step.error);
    } else if ('exit' in step) {
      process.exit(step.exit);
    } else {
      return step.end;
    }
  }
  return { stopReason: 'end_turn' };
}

acp
  .agent({ name: 'stand-in' })
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: {
      loadSession: CAN.includes('load'),
      // Declared and not served, as Qwen Code 0.15 does.
      sessionCapabilities: CAN.includes('load') ? { resume: {} } : {},
      mcpCapabilities: { http: CAN.includes('http') },
    },
  }))
  .onRequest('session/new', ({ params }) => {
    const sessionId = randomUUID();
    servers = params.mcpServers;
    writeFileSync(`${HOME}/session-${sessionId}`, '');
    record({ opened: 'new', sessionId, servers });
    return { sessionId, configOptions };
  })
  .onRequest('session/load', async ({ params: { sessionId, mcpServers }, client }) => {
    if (!existsSync(`${HOME}/session-${sessionId}`)) throw acp.RequestError.resourceNotFound();
    servers = mcpServers;
    record({ opened: 'loaded', sessionId, servers });
    const content = { type: 'text', text: 'Replayed words.' } as const;
    const update = { sessionUpdate: 'agent_message_chunk', content } as const;
    await client.notify('session/update', { sessionId, update });
    return { configOptions };
  })
  .onRequest('session/set_config_option', ({ params: { configId, value } }) => {
    if (value === 'missing') throw acp.RequestError.invalidParams({ value });
    record({ set: `${configId}=${value}` });
    return { configOptions };
  })
  .onRequest('session/prompt', ({ params, client }) => {
    record({ prompt: params.prompt.map((block) => ('text' in block ? block.text : '')).join('') });
    return follow(client, params.sessionId);
  })
  .onNotification('session/cancel', () => {
    record({ cancelled: true });
    onCancel();
  })
  .connect(
    acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as never),
  );
