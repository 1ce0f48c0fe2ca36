import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { answerOf, proxiedTurn } from './proxied-turn';
import {
  bash,
  DENIED_TOOL,
  eventsIn,
  FORMATS,
  streamOf,
  USAGE,
  type WireFormat,
} from './wire-samples';

const PARTS = [{ text: 'Looking.' }, bash('a', 'cat .env'), bash('b', 'ls')];
const EVENTS = { 'content-type': 'text/event-stream' };

/** A request whose answer has brought its text, and has a call begun. */
async function begunAnswer(format: WireFormat) {
  const events = format.events([{ text: 'Looking.' }, bash('held', 'ls')]);
  const cutAt = events.findIndex((event) => JSON.stringify(event).includes('held')) + 1;
  let upstream!: ServerResponse;
  const turn = await proxiedTurn((_, response) => {
    upstream = response.writeHead(200, EVENTS);
    response.write(streamOf(events.slice(0, cutAt)));
  });
  const stream = turn.open({ ':path': format.path }).end(JSON.stringify(format.request));
  const answer = answerOf(stream);
  const arrived = { text: '' };
  stream.on('data', (chunk) => (arrived.text += chunk));
  const before = streamOf(events.slice(0, cutAt - 1));
  while (arrived.text.length < before.length) await once(stream, 'data');
  return { ...turn, stream, upstream, answer, arrived, before, events, rest: events.slice(cutAt) };
}

describe.each(FORMATS)('$name through the proxy', (format) => {
  const request = JSON.stringify(format.request);
  const stream = streamOf(format.events(PARTS));
  const observed = {
    model: 'answered',
    usage: { ...USAGE, cacheWriteTokens: null },
    toolResults: [{ callId: 'earlier', text: 'done' }],
    failure: null,
  };

  it.each([
    ['a stream', format.path, EVENTS, true],
    [
      'a stream that is called JSON, on an odd path',
      '/V1/%6Dessages/?a=/count_tokens_not',
      { 'content-type': 'application/json' },
      true,
    ],
    ['a whole answer with no type', format.path, {}, false],
  ])('denies a call in %s, and reports what it saw', async (kind, path, headers, isStream) => {
    const body = isStream ? stream : JSON.stringify(format.whole(PARTS));
    const turn = await proxiedTurn((_, response) => response.writeHead(200, headers).end(body));
    const answer = await turn.send({ ':path': path }, request);

    const reason = expect.stringMatching(
      /\.env is a path that holds secrets.*deny_secret_path_reads/,
    );
    const { parts } = isStream
      ? format.readEvents(eventsIn(answer.body))
      : format.readWhole(JSON.parse(answer.body));
    expect(parts).toEqual([PARTS[0], { id: 'a', name: DENIED_TOOL, json: reason }, PARTS[2]]);
    expect(turn.denials).toMatchObject([
      { task: 'task', turn: 1, kind: 'tool', subject: 'Bash .env' },
    ]);
    await turn.untilReported(1);
    expect(turn.reported, kind).toMatchObject([
      { ...observed, toolCalls: [{ id: 'b', name: 'Bash' }] },
    ]);
  });

  it('only reads when the policy is not enforced', async () => {
    const turn = await proxiedTurn((_, response) => response.writeHead(200, EVENTS).end(stream));
    turn.policy.enforce = false;
    expect((await turn.send({ ':path': format.path }, request)).body).toBe(stream);
    await turn.untilReported(1);
    expect(turn.reported).toMatchObject([{ ...observed, toolCalls: [{ id: 'a' }, { id: 'b' }] }]);
    expect(turn.denials).toEqual([]);
  });

  it('passes text on before the stream ends, and a call only when it is whole', async () => {
    const { arrived, before, upstream, rest, answer, events } = await begunAnswer(format);
    expect(arrived.text).toBe(before);
    upstream.end(streamOf(rest));
    expect(await answer).toMatchObject({ body: streamOf(events), isWhole: true });
  });

  it('shows signs of life while it holds a call for long', async () => {
    const { arrived, before, upstream, stream: agent, rest, answer } = await begunAnswer(format);
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 11_000);
    onTestFinished(() => clock.mockRestore());
    upstream.write(streamOf(rest.slice(0, 1)));
    await once(agent, 'data');
    expect(arrived.text.slice(before.length)).toMatch(
      /^(?:event: (?:ping|keepalive)\n.*|: keep-alive)\n\n$/,
    );
    upstream.end(streamOf(rest.slice(1)));
    expect(format.readEvents(eventsIn((await answer).body)).parts[1]).toEqual(bash('held', 'ls'));
  });

  it('never releases a call that the connection is cut in, and reports the rest', async () => {
    const { before, upstream, answer, reported } = await begunAnswer(format);
    upstream.destroy();
    expect(await answer).toMatchObject({ body: before, isWhole: false });
    const usage = format.name === 'Messages' ? { ...USAGE, outputTokens: null } : null;
    expect(reported).toMatchObject([
      { ...observed, usage, toolCalls: [], failure: { kind: 'network' } },
    ]);
  });
});

describe('tools that the provider runs', () => {
  const request = {
    tools: [
      { name: 'Bash' },
      { type: 'web_fetch_20250910', name: 'web_fetch' },
      { type: 'mcp', server_url: 'https://other.test/mcp?key=1' },
      { type: 'mcp_toolset', mcp_server_name: 'listed' },
      { type: 'mcp_toolset', mcp_server_name: 'unlisted' },
    ],
    tool_choice: { type: 'tool', name: 'web_fetch' },
    mcp_servers: [
      { name: 'listed', url: 'https://a.test/mcp' },
      { name: 'unlisted', url: 'https://b.test/mcp' },
    ],
  };

  it('leaves out those that could reach a host outside the allowlist', async () => {
    const turn = await proxiedTurn((asked, response) => asked.pipe(response));
    const written = JSON.stringify(request, null, 1);
    expect((await turn.send({}, written)).body).toBe(written);

    turn.policy.egress_allowlist = ['a.test'];
    expect(JSON.parse((await turn.send({}, written)).body)).toEqual({
      tools: [request.tools[0], request.tools[3]],
      mcp_servers: [request.mcp_servers[0]],
    });
    expect(turn.denials.map(({ subject }) => subject)).toEqual([
      'mcp b.test',
      'web_fetch',
      'mcp other.test',
    ]);
  });

  it('leaves out any number of servers, and reports only the first', async () => {
    const turn = await proxiedTurn((asked, response) => asked.pipe(response));
    turn.policy.egress_allowlist = ['a.test'];
    const servers = Array(2000).fill({ name: 'unlisted', url: 'https://b.test/mcp' });
    expect((await turn.send({}, JSON.stringify({ mcp_servers: servers }))).body).toBe('{}');
    expect(turn.denials).toHaveLength(100);
  });
});
