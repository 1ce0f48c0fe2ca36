import { z } from 'zod';
import type { Usage } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import { lenient, parseRow } from '../output-fields';
import { SessionFileReader } from '../session-file-reader';
import { sumUsage } from '../sum-usage';
import { THREAD_ID } from './messages';
import { usageOf } from './usage';

/** Most of a session's file is other rows, which are not worth parsing. */
const MAY_MATTER = /"type":"(?:lazy-file|session_meta|token_usage_record|(?:User|Agent)Message)"/;

const tokens = lenient(z.int().nonnegative());
const timestamp = z.string();

const row = z.discriminatedUnion('type', [
  z.object({ type: z.literal('lazy-file') }),
  z.object({
    type: z.literal('session_meta'),
    /** A helper's `source` is an object. */
    payload: z.object({ id: z.string().regex(THREAD_ID), source: z.unknown() }),
  }),
  z.object({
    timestamp,
    type: z.literal('token_usage_record'),
    payload: z.object({
      model: lenient(z.string()),
      usage: z.object({
        input_tokens: tokens,
        cached_input_tokens: tokens,
        cache_write_input_tokens: tokens,
        output_tokens: tokens,
      }),
    }),
  }),
  z.object({
    timestamp,
    type: z.literal('event_msg'),
    payload: z.object({
      type: z.literal('item_completed'),
      item: z.object({
        type: z.enum(['UserMessage', 'AgentMessage']),
        content: z.array(z.object({ text: lenient(z.string()) })),
      }),
    }),
  }),
]);
type Row = z.infer<typeof row>;

/** Finds what was said from some time on in the files that Codex keeps of its sessions. */
export class SessionReader extends SessionFileReader {
  private usage: Usage | null = null;
  /** Null in the file of a helper, whose tokens count but whose words are not for the person. */
  private session: string | null = null;

  protected totalUsage(): Usage | null {
    return this.usage;
  }

  protected readLine(line: string): void {
    const found = MAY_MATTER.test(line) ? parseRow(row, line) : null;
    if (found === null) return;
    if (found.type === 'lazy-file' || found.type === 'session_meta') {
      const isOwn = found.type === 'session_meta' && typeof found.payload.source !== 'object';
      this.session = isOwn ? found.payload.id : null;
      return;
    }
    const at = Date.parse(found.timestamp);
    if (!(at >= this.since)) return;
    if (found.type === 'token_usage_record') return this.count(found.payload);
    if (this.session === null) return;
    const { type, content } = found.payload.item;
    const text = content.flatMap((part) => part.text ?? []).join('\n\n');
    const role = type === 'UserMessage' ? 'human' : 'agent';
    this.messages.add({ role, text, at, session: this.session });
  }

  private count({ model, usage }: Extract<Row, { type: 'token_usage_record' }>['payload']): void {
    if (this.session !== null && model !== undefined) this.model = briefLine(model);
    const counts = {
      inputTokens: usage.input_tokens,
      cachedInputTokens: usage.cached_input_tokens,
      cacheWriteInputTokens: usage.cache_write_input_tokens,
      outputTokens: usage.output_tokens,
    };
    this.usage = sumUsage(this.usage, usageOf(counts));
  }
}
