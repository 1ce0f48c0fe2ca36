import { z } from 'zod';
import { plainText } from '../../../shared/plain-text';
import type { Usage } from '../../../shared/turn';
import type { Utterance } from '../interactive';
import { SessionFileReader } from '../session-file-reader';
import { lenient, parseRow, SESSION_ID } from '../output-fields';
import { messageUsage } from './events';
import { addUsage } from './usage';

const MOST_IDS = 100_000;
/** Most of a transcript is other rows, which are not worth parsing. */
const MAY_MATTER = /"type": ?"(?:user|assistant|queued_command|lazy-session)"/;
/** What the CLI itself writes in the person's name. */
const NOT_TYPED =
  /^(?:<(?:local-command-|bash-std|system-reminder|task-notification)|\[Request interrupted)/;
/** These end or replace a session, and say nothing. */
const HOUSEKEEPING = ['/exit', '/quit', '/clear', '/compact', '/resume'];

const content = z.union([
  z.string(),
  z.array(z.object({ type: z.string(), text: lenient(z.string()) })),
]);
const flag = lenient(z.boolean());
const origin = lenient(z.object({ kind: z.string() }));
const common = {
  uuid: z.string().max(100),
  timestamp: z.string(),
  isSidechain: flag,
  sessionId: lenient(z.string().regex(SESSION_ID)),
  cwd: lenient(z.string().max(4096)),
};

const row = z.discriminatedUnion('type', [
  z.object({ type: z.literal('lazy-session'), session: lenient(z.string().regex(SESSION_ID)) }),
  z.object({
    ...common,
    type: z.literal('user'),
    ...{ isMeta: flag, isCompactSummary: flag, origin },
    message: z.object({ content }),
  }),
  z.object({
    ...common,
    type: z.literal('attachment'),
    /** What the person typed while the agent was working. */
    attachment: z.object({ type: z.literal('queued_command'), prompt: content, origin }),
  }),
  z.object({
    ...common,
    type: z.literal('assistant'),
    message: z.object({
      id: lenient(z.string().max(200)),
      model: lenient(z.string().max(200)),
      usage: lenient(messageUsage),
      content,
    }),
  }),
]);
type Row = z.infer<typeof row>;
type SaidRow = Exclude<Row, { type: 'lazy-session' }>;

/** What is known of a conversation apart from its messages, of which the earliest may be dropped. */
export interface Outline {
  opening: string;
  /** The working folder at the first message. */
  folder: string | null;
  firstAt: number;
  lastAt: number;
  /** Of the last message, since a fork begins with the rows of its original. */
  session: string | null;
}

/** Finds what was said from some time on in the files that Claude Code keeps of its sessions. */
export class SessionReader extends SessionFileReader {
  /** Null until something has been said. */
  outline: Outline | null = null;
  /** By request, since each block of an answer has a row that repeats them. */
  private readonly usages = new Map<string, z.infer<typeof messageUsage> | undefined>();
  /** A forked session repeats the rows of its original. */
  private readonly seen = new Set<string>();
  private session: string | null = null;

  protected totalUsage(): Usage | null {
    let usage: Usage | null = null;
    for (const each of this.usages.values()) usage = addUsage(usage, { usage: each });
    return this.seen.size < MOST_IDS ? usage : null;
  }

  protected readLine(line: string): void {
    const found = MAY_MATTER.test(line) ? parseRow(row, line) : null;
    if (found === null) return;
    if (found.type === 'lazy-session') {
      this.session = found.session ?? null;
      return;
    }
    const at = Date.parse(found.timestamp);
    if (!(at >= this.since) || found.isSidechain === true || this.seen.has(found.uuid)) return;
    const hasRoom = this.seen.size < MOST_IDS;
    if (hasRoom) this.seen.add(found.uuid);
    if (found.type !== 'assistant') return this.add('human', typedIn(found), at, found);

    const { id = found.uuid, model, usage } = found.message;
    // The CLI's own filler, or its report of a failed request.
    if (model === '<synthetic>') return;
    this.model = model === undefined ? this.model : plainText(model);
    if (hasRoom) this.usages.set(id, usage);
    this.add('agent', textOf(found.message.content), at, found);
  }

  private add(role: Utterance['role'], text: string, at: number, source: SaidRow): void {
    const opening = plainText(text).trim();
    if (opening === '') return;
    const first = this.outline ?? { opening, folder: source.cwd ?? null, firstAt: at, lastAt: at };
    const lastAt = Math.max(first.lastAt, at);
    this.outline = { ...first, lastAt, session: source.sessionId ?? null };
    this.messages.add({ role, text, at, session: this.session });
  }
}

function textOf(parts: z.infer<typeof content>): string {
  if (typeof parts === 'string') return parts;
  return parts.flatMap(({ type, text }) => (type === 'text' ? (text ?? []) : [])).join('\n\n');
}

/** The person's words as they typed them, or nothing if the row is not theirs. */
function typedIn(found: Extract<Row, { type: 'user' | 'attachment' }>): string {
  if (found.type === 'user' && (found.isMeta === true || found.isCompactSummary === true))
    return '';
  const from = found.type === 'user' ? found.origin : found.attachment.origin;
  const text = textOf(found.type === 'user' ? found.message.content : found.attachment.prompt);
  if ((from !== undefined && from.kind !== 'human') || NOT_TYPED.test(text)) return '';
  if (text.startsWith('<bash-input>')) return `! ${tagged(text, 'bash-input')}`;
  if (!text.startsWith('<command-')) return text;
  const name = tagged(text, 'command-name');
  return HOUSEKEEPING.includes(name) ? '' : `${name} ${tagged(text, 'command-args')}`;
}

function tagged(text: string, tag: string): string {
  return text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? '';
}
