import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchProject } from '../bench-project';
import type { Measure } from '../measure';
import { median } from '../sampling';

const [WARM_UP, SAMPLES] = [200, 500];

/** Answers with some text and one tool call, which the policy has to judge. */
const ENDPOINT = `
  const events = [
    { type: 'message_start', message: { model: 'm', usage: { input_tokens: 100000, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'I will read it.' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', id: 'ID', name: 'Bash', input: {} } },
    { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '{"command": "cat src/a.js | head"}' } },
    { type: 'content_block_stop', index: 1 },
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 30 } },
    { type: 'message_stop' },
  ].map((event) => 'event: ' + event.type + '\\ndata: ' + JSON.stringify(event) + '\\n\\n').join('');
  let count = 0;
  const server = require('node:http').createServer((request, response) => request.resume().on('end', () =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.replace('ID', 'call-' + ++count))));
  server.listen(0, '127.0.0.1', () => process.send('http://127.0.0.1:' + server.address().port));
`;

const PASS_THROUGH = `
  const http = require('node:http');
  const server = http.createServer((request, response) => request.pipe(
    http.request(process.argv[2] + request.url, { method: request.method, headers: request.headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)))));
  server.listen(0, '127.0.0.1', () => process.send('http://127.0.0.1:' + server.address().port));
`;

/** Sends a conversation of 100 tool results each way in turn, and prints the times. */
const AGENT = `
  const http = require('node:http');
  const { setTimeout: delay } = require('node:timers/promises');
  const ways = { direct: process.argv[2], floor: process.argv[3], lazy: process.env.LAZY_MODEL_URL };
  const result = 'const line = "of a file that the agent has read";\\n'.repeat(75);
  const messages = Array.from({ length: 100 }, (_, n) => [
    { role: 'assistant', content: [{ type: 'tool_use', id: 't' + n, name: 'Read', input: { file_path: 'a' } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: n < 99 ? 't' + n : 'LAST', content: result }] },
  ]).flat();
  const text = JSON.stringify({ model: 'm', stream: true, messages, tools: [{ name: 'Bash' }, { name: 'mcp__lazy__lazy_denied' }] });
  if (text.length < 400000) throw new Error('The request has only ' + text.length + ' bytes.');
  let last = 'none';
  const send = (url, body) => new Promise((resolve, reject) => {
    const headers = { 'x-api-key': process.env.LAZY_MODEL_KEY, 'content-type': 'application/json' };
    http.request(url + '/v1/messages', { method: 'POST', headers }, (answer) => {
      let said = '';
      answer.on('data', (chunk) => (said += chunk)).on('end', () => resolve(said));
    }).on('error', reject).end(body);
  });
  (async () => {
    const times = { direct: [], floor: [], lazy: [] };
    const names = Object.keys(ways);
    for (let round = 0; round < ${WARM_UP + SAMPLES}; round++) {
      const body = Buffer.from(text.replace('LAST', last));
      for (const name of [0, 1, 2].map((place) => names[(place + round) % 3])) {
        await delay(10);
        const start = performance.now();
        const said = await send(ways[name], body);
        if (round >= ${WARM_UP}) times[name].push(performance.now() - start);
        if (!said.includes('cat src/a.js')) throw new Error(name + ' answered ' + said);
        if (name === 'lazy') last = /call-\\d+/.exec(said)[0];
      }
    }
    console.log(JSON.stringify(times));
  })();
`;

/** What the supervisor, the link and the proxy add to a request, beside what a bare relay adds. */
export const proxy: Measure = {
  name: 'proxy',
  async take(run) {
    function script(name: string, source: string) {
      const path = join(run.folder, `${name}.cjs`);
      writeFileSync(path, source);
      return path;
    }
    async function serve(name: string, source: string, ...args: string[]): Promise<string> {
      const child = fork(script(name, source), args, { env: {}, execArgv: [] });
      run.afterMeasure(() => child.kill());
      return (await once(child, 'message'))[0];
    }
    const endpoint = await serve('endpoint', ENDPOINT);
    const passThrough = await serve('pass-through', PASS_THROUGH, endpoint);
    const command = [process.execPath, script('agent', AGENT), endpoint, passThrough];
    const project = await benchProject(run, {
      config: {
        agents: { clock: { harness: 'command', command, endpoint, credential: 'bench' } },
        runner: { type: 'host' },
        review: { mode: 'off' },
        proxy: { policy: { deny_path_globs: ['/etc/**', '**/*.key'] } },
      },
    });
    const { client } = await project.connect();
    await client.call('lazy/auth/set', { name: 'bench', secret: 'made-up-key-for-the-benchmark' });
    const { code: task } = await client.call('lazy/tasks/create', { goal: 'Ask a model' });
    await client.call('lazy/turns/start', { task });
    await client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 600 });

    const reply = (await client.all('lazy/turns/list', { task })).find(
      ({ role }) => role === 'agent',
    );
    if (reply?.outcome !== 'completed') throw new Error(`The turn failed: ${reply?.cause}`);
    const { endpoints } = await client.call('lazy/stats/latency', {});
    if (endpoints[0].requests < WARM_UP + SAMPLES) throw new Error('The audit missed requests.');
    const times = JSON.parse(reply.content);
    const [floor, measured] = [times.floor, times.lazy].map(
      (way) => median(way) - median(times.direct),
    );
    return [{ name: 'Proxy, added delay', unit: 'ms', floor, measured, budget: { ratio: 5 } }];
  },
};
