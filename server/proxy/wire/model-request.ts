import type { Observation } from '../traffic';
import { type Fields, fieldsOf, listOf, parseJson, textOf } from './json';

export interface DeclaredTool {
  name: string;
  namespace?: string;
}

/** Each agent puts its own spelling of the server's name before it. */
const DENIED_TOOL = /(?:^|[_./:-])lazy_denied$/;

/** Parsed, a value takes some fifty times its bytes. A full context has a small part of this many. */
export const MOST_VALUES = 500_000;

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');

function hasTooManyValues(body: Buffer | null): boolean {
  if (body === null) return false;
  let values = 0;
  let isInText = false;
  for (let at = 0; at < body.length && values <= MOST_VALUES; at++) {
    const byte = body[at];
    if (byte === QUOTE) isInText = !isInText;
    else if (isInText) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === COMMA || byte === BRACE || byte === BRACKET) values++;
  }
  return values > MOST_VALUES;
}

/** A request's body in any of the formats. It is large, so it is parsed once, and only when asked. */
export class ModelRequest {
  constructor(
    private bytes: Buffer | Buffer[] | null,
    private parsed?: Fields,
  ) {}

  /** As it came. Sending it needs no copy in one piece. */
  get pieces(): Buffer[] | null {
    return this.bytes && [this.bytes].flat();
  }

  get size(): number {
    return (this.pieces ?? []).reduce((sum, piece) => sum + piece.length, 0);
  }

  get body(): Buffer | null {
    if (Array.isArray(this.bytes)) this.bytes = Buffer.concat(this.bytes);
    return this.bytes;
  }

  /** Whether parsing it would stall the daemon. It reads no body that is too short for that. */
  isTooDense(): boolean {
    return this.size > 2 * MOST_VALUES && hasTooManyValues(this.body);
  }

  static of(fields: Fields): ModelRequest {
    return new ModelRequest(Buffer.from(JSON.stringify(fields)), fields);
  }

  /** Empty if the body is not a JSON object. */
  get fields(): Fields {
    return (this.parsed ??= fieldsOf(this.body && parseJson(this.body.toString())));
  }

  /** The name under which the agent knows `lazy_denied`. */
  deniedTool(): DeclaredTool | null {
    const { tools, functions, input } = this.fields;
    // Codex declares tools in an item of the input for some models.
    const lists = [tools, functions, ...listOf(input).map((item) => item.tools)];
    const declared = lists.flatMap(listOf).flatMap((tool): DeclaredTool[] => {
      const name = textOf(tool.name ?? fieldsOf(tool.function).name);
      if (tool.type !== 'namespace') return [{ name }];
      return listOf(tool.tools).map((inner) => ({ name: textOf(inner.name), namespace: name }));
    });
    return declared.find(({ name }) => DENIED_TOOL.test(name)) ?? null;
  }

  newestToolResults(): Observation['toolResults'] {
    const entries = listOf(this.fields.messages ?? this.fields.input);
    return entries.slice(entries.findLastIndex(isModels) + 1).flatMap(resultsIn);
  }
}

function isModels({ role, type }: Fields): boolean {
  return role === 'assistant' || type === 'reasoning' || textOf(type).endsWith('_call');
}

function resultsIn(entry: Fields): Observation['toolResults'] {
  if (entry.role === 'tool') return [result(entry.tool_call_id, entry.content)];
  if (textOf(entry.type).endsWith('_call_output')) {
    return [result(entry.call_id ?? entry.id, entry.output)];
  }
  return listOf(entry.content)
    .filter(({ type }) => type === 'tool_result')
    .map((block) => ({
      ...result(block.tool_use_id, block.content),
      outcome: block.is_error === true ? 'error' : 'ok',
    }));
}

function result(callId: unknown, content: unknown): Observation['toolResults'][number] {
  const parts = listOf(content).flatMap(({ text, stdout, stderr }) => [text, stdout, stderr]);
  const texts = [content, ...parts].map(textOf).filter((text) => text !== '');
  return { callId: textOf(callId), text: texts.join('\n') };
}
