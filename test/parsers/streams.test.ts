import { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEvent as claudeEvent } from '../../server/agents/claude-code/events';
import { parseMessage as codexMessage } from '../../server/agents/codex/messages';
import { LineSplitter } from '../../server/agents/line-splitter';
import { parseEvent as piEvent } from '../../server/agents/pi/events';
import { boundedLines } from '../../server/client/bounded-lines';
import { filterPatch } from '../../server/git/filter-patch';
import { HunkPager } from '../../server/git/hunk-pager';
import { EventSplitter } from '../../server/proxy/wire/server-sent-events';
import type { FileChange } from '../../shared/file-change';
import { LineReader, LineWriter } from '../../shared/link-framing';
import { anyText, cuts, cutUp, SEEDED, textFrom } from './property';

const line = anyText.filter((text) => !/[\r\n]/.test(text));
const lines = fc.array(line);
const joined = (all: string[]) => all.map((text) => `${text}\n`).join('');

test("an agent's lines arrive whole however they are cut, but for those that are too long", () => {
  const property = fc.property(lines, cuts, fc.nat(20), (sent, offsets, limit) => {
    const splitter = new LineSplitter(limit);
    const heard = cutUp(joined(sent), offsets).flatMap((piece) => splitter.push(piece));
    expect(heard).toEqual(sent.filter(({ length }) => length > 0 && length <= limit));
  });
  fc.assert(property, SEEDED);
});

test("an MCP client's lines arrive whole, and one that is too long as null", async () => {
  const property = fc.asyncProperty(lines, cuts, fc.nat(30), async (sent, offsets, limit) => {
    const input = Readable.from(cutUp(Buffer.from(joined(sent)), offsets));
    const heard = [];
    for await (const text of boundedLines(input, limit)) heard.push(text);
    expect(heard).toEqual(sent.map((text) => (Buffer.byteLength(text) > limit ? null : text)));
  });
  await fc.assert(property, SEEDED);
});

test("the link's messages read back as they were written, however they are cut", () => {
  const property = fc.property(fc.array(textFrom('\n', '"', '\\')), cuts, (texts, offsets) => {
    const sent = texts.map((method) => ({ jsonrpc: '2.0', method }));
    let wire = '';
    const writer = new LineWriter((text) => (wire += text));
    for (const message of sent) void writer.write(message);
    const heard: unknown[] = [];
    const reader = new LineReader(10_000, (text) => JSON.parse(text));
    reader.listen((message) => heard.push(message));
    for (const piece of cutUp(wire, offsets)) reader.push(piece);
    expect(heard).toEqual(sent);
  });
  fc.assert(property, SEEDED);
});

test('server-sent events lose no byte, and are the same however they are cut', () => {
  const stream = textFrom('data:', 'data: {"type":"a"}', 'event: b', ': ping', '\n', '\r\n', '\r');
  const read = (chunks: string[]) => {
    const splitter = new EventSplitter();
    const pieces = [...chunks.flatMap((chunk) => splitter.push(chunk)), ...splitter.end()];
    return {
      raw: pieces.map(({ raw }) => raw).join(''),
      events: pieces.filter(({ text }) => text !== '').map(({ type, text }) => [type, text]),
    };
  };
  const property = fc.property(stream, cuts, (text, offsets) => {
    const raw = Buffer.from(text).toString('latin1');
    expect(read(cutUp(raw, offsets))).toEqual({ raw, events: read([raw]).events });
  });
  fc.assert(property, SEEDED);
});

test("a hunk's lines keep their kind and text, whatever they resemble", () => {
  const KINDS = { ' ': 'context', '+': 'added', '-': 'removed' } as const;
  const content = textFrom('@@ -1 +1 @@', '-- a', '++ b', 'diff --git ', '\\ No newline');
  const body = fc.array(
    fc.tuple(
      fc.constantFrom(' ', '+', '-'),
      content.filter((text) => !/[\r\n]/.test(text)),
    ),
    { minLength: 1 },
  );
  const property = fc.property(body, cuts, (rows, offsets) => {
    const without = (sign: string) => rows.filter((row) => row[0] !== sign).length;
    const head = `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,${without('+')} +1,${without('-')} @@\n`;
    const pager = new HunkPager(0);
    const patch = Buffer.from(head + joined(rows.map((row) => row.join(''))));
    for (const piece of cutUp(patch, offsets)) pager.write(piece);
    expect(pager.page().hunks).toMatchObject([
      { lines: rows.map(([sign, text]) => ({ kind: KINDS[sign], text })) },
    ]);
  });
  fc.assert(property, SEEDED);
});

test('a filtered patch is exactly the sections that were wanted', async () => {
  const file = fc.record({ added: fc.constantFrom('a', 'diff --git a b'), isKept: fc.boolean() });
  const property = fc.asyncProperty(fc.array(file), cuts, async (files, offsets) => {
    const sections = files.map(({ added }, at) => `diff --git a/${at} b/${at}\n+${added}\n`);
    const changes = files.map(() => ({ status: 'added' }) as FileChange);
    const isKept = (_: unknown, at: number) => files[at].isKept;
    const patch = Readable.from(cutUp(Buffer.from(sections.join('')), offsets));
    expect(await textOf(filterPatch(patch, changes, new Set(changes.filter(isKept))))).toBe(
      sections.filter(isKept).join(''),
    );
  });
  await fc.assert(property, SEEDED);
});

test.each([
  ['Claude Code', claudeEvent],
  ['Codex', codexMessage],
  ['Pi', piEvent],
])("%s's output is told apart as JSON or not, whatever its shape", (_, parse) => {
  const type = fc.constantFrom('system', 'assistant', 'result', 'session', 'message_end');
  const value = fc.jsonValue({ maxDepth: 2 });
  const fields = { type, method: anyText, id: value, message: value, params: value, usage: value };
  const json = fc.oneof(value, fc.record(fields, { requiredKeys: [] }));
  const property = fc.property(json, (event) => {
    expect(parse(JSON.stringify(event))).not.toBe('not_json');
    expect(parse(`${JSON.stringify(event)}}`)).toBe('not_json');
  });
  fc.assert(property, SEEDED);
});
