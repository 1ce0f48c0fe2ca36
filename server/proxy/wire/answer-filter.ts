import { formatMib, LIMITS } from '../../../shared/limits';
import type { Judge } from '../policy/turn-judge';
import { ChatFormat } from './chat-format';
import type { Format, Release } from './format';
import { isFields, parseJson } from './json';
import { MessagesFormat } from './messages-format';
import type { ModelRequest } from './model-request';
import { Reading } from './reading';
import { ReleaseQueue } from './release-queue';
import { ResponsesFormat } from './responses-format';
import { decoded, encoded, EventSplitter, type Piece, type Raw } from './server-sent-events';

const MOST_HELD_BYTES = LIMITS.modelRequest;
/** A client may repair JSON that is broken, so such text goes on only if no call could be in it. */
const COULD_HOLD_A_CALL = /tool_use|_call|partial_json|arguments|\\u00[5-7]/;
/** White space, and the bytes of a byte order mark. */
const FIRST_SIGN = /[^ \t\r\n\xef\xbb\xbf]/;

/**
 * Passes an answer on with its tool calls judged. The bytes alone say what framing and format it
 * has, so neither the request's path nor a content type can get a call past it.
 */
export class AnswerFilter {
  readonly reading: Reading;
  private readonly formats: Format[];
  private readonly splitter = new EventSplitter();
  private readonly queue = new ReleaseQueue();
  private framing: 'unknown' | 'events' | 'json line' | 'json' = 'unknown';
  private document: Raw = '';
  private current: Format | null = null;
  private isReading = true;

  /** Without a judge it only reads, and holds nothing back. */
  constructor(
    request: ModelRequest,
    private readonly judge: Judge | null,
  ) {
    this.reading = new Reading(request, judge ?? (() => null));
    this.formats = [MessagesFormat, ResponsesFormat, ChatFormat].map(
      (Reader) => new Reader(this.reading),
    );
  }

  /** Gives what can go to the agent now. Throws if the answer cannot be judged. */
  push(chunk: Buffer): Buffer {
    return this.pass(chunk, () => {
      const released = this.take(chunk.toString('latin1'));
      const held = this.queue.heldBytes + this.splitter.heldBytes + this.document.length;
      if (held <= MOST_HELD_BYTES) return released;
      throw new Error(`its answer has a part of over ${formatMib(MOST_HELD_BYTES)} to judge`);
    });
  }

  /** For an answer that came to its end, and not for one that broke off. */
  end(): Buffer {
    return this.pass(Buffer.alloc(0), () => {
      if (this.framing !== 'events') return this.judgeDocument(parseJson(decoded(this.document)));
      return this.takePieces(this.splitter.end()) + this.queue.end();
    });
  }

  /** A sign of life that can go to the agent at this point, if a call is being held. */
  keepAlive(): Buffer {
    const isHolding = this.judge !== null && this.queue.heldBytes > 0;
    return Buffer.from(isHolding ? (this.current?.keepAlive ?? '') : '', 'latin1');
  }

  private pass(chunk: Buffer, read: () => Raw): Buffer {
    if (this.judge !== null) return Buffer.from(read(), 'latin1');
    try {
      if (this.isReading) read();
    } catch {
      // With nothing to enforce, an answer that cannot be read is only missing from the accounts.
      this.isReading = false;
    }
    return chunk;
  }

  private take(chunk: Raw): Raw {
    let [released, rest] = ['', chunk];
    while (rest !== '') {
      if (this.framing === 'events') return released + this.takePieces(this.splitter.push(rest));
      if (this.framing === 'unknown') {
        const start = rest.search(FIRST_SIGN);
        if (start < 0) return released + rest;
        released += rest.slice(0, start);
        rest = rest.slice(start);
        this.framing = rest.startsWith('{') ? 'json line' : 'events';
        continue;
      }
      const end = this.framing === 'json line' ? rest.indexOf('\n') : -1;
      this.document += end < 0 ? rest : rest.slice(0, end);
      if (end < 0) break;
      rest = rest.slice(end);
      // An endpoint's own API may stream a document on each line.
      const parsed = parseJson(decoded(this.document));
      this.framing = parsed === undefined ? 'json' : 'unknown';
      if (parsed !== undefined) released += this.judgeDocument(parsed);
    }
    return released;
  }

  private judgeDocument(parsed: unknown): Raw {
    const raw = this.document;
    this.document = '';
    if (!isFields(parsed)) {
      if (COULD_HOLD_A_CALL.test(raw)) throw new Error('its answer has a tool call in broken JSON');
      return raw;
    }
    const judged = this.formats.reduce((answer, format) => format.whole(answer), parsed);
    return judged === parsed ? raw : encoded(JSON.stringify(judged));
  }

  private takePieces(pieces: Piece[]): Raw {
    return pieces.map((piece) => this.queue.add(this.releaseOf(piece), piece.raw)).join('');
  }

  private releaseOf(piece: Piece): Release {
    const { type, data, text, raw } = piece;
    if (type === 'error' || isFields(data.error) || typeof data.error === 'string') {
      this.reading.course.error = text;
    }
    const [format, ...others] = this.formats.filter((each) => each.claims(piece));
    if (piece.isUnparsed || others.length > 0) {
      const isLost = COULD_HOLD_A_CALL.test(text);
      if (isLost) this.reading.lostEvents++;
      return () => (isLost ? '' : raw);
    }
    this.current = format ?? this.current;
    return format?.take(piece) ?? (() => raw);
  }
}
