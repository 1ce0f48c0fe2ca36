// Cursor's CLI as it is documented. It takes its steps from the test's server, as the real one does.
const { execSync } = require('child_process');
const { randomUUID } = require('crypto');
const fs = require('fs');
const readline = require('readline');
const { parseArgs } = require('util');

const [flag, word] = [{ type: 'boolean' }, { type: 'string' }];
const { values: flags } = parseArgs({
  options: {
    ...{ print: flag, force: flag, trust: flag, 'approve-mcps': flag, 'output-format': word },
    ...{ mode: word, model: word, resume: word, endpoint: word, 'agent-endpoint': word },
  },
});
const folder = `${process.env.HOME}/.cursor`;
const settings = (name) => JSON.parse(fs.readFileSync(`${folder}/${name}.json`, 'utf8'));
const chat = fs.existsSync(`${folder}/chat-${flags.resume}`) ? flags.resume : randomUUID();
const emit = (event) => flags.print && console.log(JSON.stringify({ ...event, session_id: chat }));

function hook(name, event) {
  const input = JSON.stringify({
    hook_event_name: name,
    conversation_id: chat,
    model: 'auto',
    ...event,
  });
  const [{ command } = {}] = settings('hooks').hooks[name] ?? [];
  return command ? JSON.parse(execSync(command, { input })) : {};
}

function post(url, token, body, more = {}) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...more };
  return fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Five bytes, of which the last four are the length, and then the message. */
async function firstFrame(body) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > 5 && bytes.length >= 5 + bytes.readUInt32BE(1)) break;
  }
  return JSON.parse(bytes.subarray(5));
}

async function take(step, token) {
  if (step.fail) return fail(step.fail);
  if (step.say) {
    emit({ type: 'assistant', message: { content: [{ type: 'text', text: step.say }] } });
    return null;
  }
  if (step.call) return (await post(flags.endpoint + step.call, token, {})).status;
  if (step.shell) {
    const args = { command: step.shell };
    emit({
      type: 'tool_call',
      subtype: 'started',
      tool_call: { id: '1', shellToolCall: { args } },
    });
    const verdict = hook('preToolUse', { tool_name: 'Shell', tool_input: args });
    return verdict.permission === 'allow' ? String(execSync(step.shell)) : verdict.agent_message;
  }
  const { url, headers } = settings('mcp').mcpServers.lazy;
  const params = { name: step.tool, arguments: step.input };
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
  const accept = 'application/json, text/event-stream';
  return (await post(url, headers.Authorization.slice(7), message, { accept })).text();
}

async function turn(token, prompt, context) {
  if (process.env.LAZY_TURN_KIND === 'nudge') return '';
  const servers = Object.keys(settings('mcp').mcpServers);
  const run = { prompt, context, flags, chat, servers, token, env: process.env };
  const answer = await post(`${flags['agent-endpoint']}/agent.v1.AgentService/RunSSE`, token, run);
  if (!answer.ok) fail(`Error: HTTP ${answer.status}`);
  const steps = await firstFrame(answer.body);
  for (const step of steps) {
    const result = await take(step, token);
    if (result === null) continue;
    await post(`${flags['agent-endpoint']}/aiserver.v1.BidiService/BidiAppend`, token, { result });
  }
  return steps.map((step) => step.say ?? '').join('');
}

async function main() {
  if (!settings('cli-config').network.useHttp1ForAgent) fail('Error: Protocol error');
  const trade = `${flags.endpoint}/auth/exchange_user_api_key`;
  const login = await post(trade, process.env.CURSOR_API_KEY, {});
  if (!login.ok) fail('Could not log in.');
  const { accessToken } = await login.json();
  const context = hook('sessionStart', {}).additional_context;
  emit({ type: 'system', subtype: 'init', model: flags.model ?? 'Auto' });
  // lazy ends a run that has begun another chat than it asked for.
  if (flags.print && flags.resume && flags.resume !== chat) return setInterval(() => 0, 1000);
  fs.writeFileSync(`${folder}/chat-${chat}`, '');
  if (flags.print) {
    const result = await turn(accessToken, fs.readFileSync(0, 'utf8'), context);
    return emit({ type: 'result', subtype: 'success', is_error: false, result });
  }
  console.log('Cursor is ready');
  for await (const prompt of readline.createInterface({ input: process.stdin })) {
    if (prompt === '/quit') process.exit(0);
    hook('beforeSubmitPrompt', { prompt });
    const text = await turn(accessToken, prompt, context);
    hook('afterAgentResponse', { text });
    console.log(text);
  }
}

main();
