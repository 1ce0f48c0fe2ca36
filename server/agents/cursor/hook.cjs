// Cursor runs this for each hook, with the event on stdin. The argument is a file of settings.
const fs = require('fs');
const http = require('http');
const { json } = require('stream/consumers');

function callOf(event) {
  if (event.hook_event_name === 'beforeShellExecution') {
    return { name: 'Shell', input: { command: event.command } };
  }
  if (event.hook_event_name === 'beforeReadFile') {
    return { name: 'Read', input: { file_path: event.file_path } };
  }
  const { tool_name: name, tool_input: input = {} } = event;
  return {
    name: name.replace(/^MCP:(?=lazy_)/, 'mcp__lazy__'),
    input: typeof input === 'string' ? JSON.parse(input) : input,
  };
}

async function judge({ judge: url, token }, event) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const body = JSON.stringify(callOf(event));
  const verdict = await new Promise((resolve, reject) => {
    http
      .request(url, { method: 'POST', headers, agent: false }, (answer) => resolve(json(answer)))
      .on('error', reject)
      .end(body);
  });
  if (verdict.allowed === true) return { permission: 'allow' };
  return denial(verdict.reason ?? 'lazy could not judge this call.');
}

function denial(reason) {
  return { permission: 'deny', user_message: reason, agent_message: reason };
}

function note({ conversation }, { conversation_id: session, model }, role, text) {
  const row = { at: Date.now(), session, model, role, text };
  fs.appendFileSync(conversation, `${JSON.stringify(row)}\n`);
}

async function answer() {
  const settings = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
  const event = await json(process.stdin);
  switch (event.hook_event_name) {
    case 'sessionStart':
      return { additional_context: settings.briefing };
    case 'beforeSubmitPrompt':
      note(settings, event, 'human', event.prompt);
      return { continue: true };
    case 'afterAgentResponse':
      note(settings, event, 'agent', event.text);
      return {};
    default:
      return judge(settings, event);
  }
}

answer()
  .catch((error) => denial(`lazy could not judge this call: ${error.message}`))
  .then((output) => console.log(JSON.stringify(output)));
