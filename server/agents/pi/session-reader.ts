import { z } from 'zod';
import type { Usage } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import { lenient, parseRow, SESSION_ID } from '../output-fields';
import type { Utterance } from '../interactive';
import { SessionFileReader } from '../session-file-reader';
import { assistantMessage, content, hasFailed, piUsage, textOf, TokenCount } from './messages';

const MOST_IDS = 100_000;
/** Pi puts a skill's whole text in place of the command that named it. */
const SKILL = /^<skill name="([^"]{1,100})"[^]*<\/skill>\s*/;

const entry = { id: z.string().max(100), timestamp: z.string().max(100) };

const row = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: lenient(z.string().regex(SESSION_ID)) }),
  z.object({
    ...entry,
    type: z.literal('message'),
    message: z.discriminatedUnion('role', [
      assistantMessage,
      z.object({ role: z.literal('user'), content }),
      z.object({
        role: z.literal('bashExecution'),
        command: z.string(),
        /** The person ran it with `!!`, to keep it from the agent. */
        excludeFromContext: lenient(z.boolean()),
      }),
    ]),
  }),
  z.object({ ...entry, type: z.enum(['compaction', 'branch_summary', 'usage']), usage: piUsage }),
]);

/** Finds what was said from some time on in the files that Pi keeps of its sessions. */
export class SessionReader extends SessionFileReader {
  private readonly tokens = new TokenCount();
  /** A forked session repeats the rows of its original. */
  private readonly seen = new Set<string>();
  private session: string | null = null;

  protected totalUsage(): Usage | null {
    return this.seen.size < MOST_IDS ? this.tokens.total() : null;
  }

  protected readLine(line: string): void {
    const found = parseRow(row, line);
    if (found === null) return;
    if (found.type === 'session') {
      this.session = found.id ?? null;
      return;
    }
    const at = Date.parse(found.timestamp);
    // An id is short, and unique only within its session.
    const key = `${found.id} ${at}`;
    if (!(at >= this.since) || this.seen.has(key)) return;
    if (this.seen.size < MOST_IDS) this.seen.add(key);
    if (found.type !== 'message') return this.tokens.add(found.usage);

    const { message } = found;
    const add = (role: Utterance['role'], text: string): void =>
      this.messages.add({ role, text, at, session: this.session });
    if (message.role === 'user') {
      add('human', textOf(message.content).replace(SKILL, '/skill:$1 '));
    } else if (message.role === 'bashExecution') {
      if (message.excludeFromContext !== true) add('human', `! ${message.command}`);
    } else {
      this.tokens.addMessage(message);
      const model = message.responseModel ?? message.model;
      if (model !== undefined && !hasFailed(message)) this.model = briefLine(model);
      // The person saw what came before they interrupted it; a failed answer is written anew.
      if (message.stopReason !== 'error') add('agent', textOf(message.content));
    }
  }
}
