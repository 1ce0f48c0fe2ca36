import { changedList, type Format, type HeldCall, partOf, type Release } from './format';
import { countOf, type Fields, fieldsOf, isFields, listOf, textOf } from './json';
import { argumentsOf, type Reading, type Replacement } from './reading';
import { eventOf, type Piece, type Raw } from './server-sent-events';

interface OpenCall extends HeldCall {
  index: unknown;
  block: Fields;
  json: string;
  lostEvents: number;
}

/** Anthropic Messages. */
export class MessagesFormat implements Format {
  readonly keepAlive = eventOf({ type: 'ping' });
  private readonly open = new Map<string, OpenCall>();
  /** The index of the last block that began, unless it is a call for the agent to run. */
  private otherBlock: string | null = null;

  constructor(private readonly reading: Reading) {}

  claims({ type }: Piece): boolean {
    return /^(?:message|content_block)_(?:start|delta|stop)$/.test(type);
  }

  take(event: Piece): Release {
    if (event.type.startsWith('content_block')) return this.takeBlockEvent(event);
    const changed = this.takeMessageEvent(event);
    const raw = changed === null ? event.raw : eventOf(changed);
    return () => raw;
  }

  whole(message: Fields): Fields {
    if (!Array.isArray(message.content)) return message;
    this.reading.noteModel(message.model);
    this.noteUsage(message.usage);
    const content = changedList(listOf(message.content), (block) => {
      if (block.type !== 'tool_use') return block;
      const replacement = this.decide(block, []);
      return replacement === null ? block : blockFor(block, replacement);
    });
    return content === null ? message : this.withStopReason({ ...message, content });
  }

  private takeMessageEvent({ type, data }: Piece): Fields | null {
    if (type === 'message_start') {
      this.reading.course.hasBegun = true;
      const begun = fieldsOf(data.message);
      const message = this.whole(begun);
      this.reading.noteModel(begun.model);
      this.noteUsage(begun.usage);
      // Its count of output is a placeholder, which a cut stream would leave standing.
      if (this.reading.usage !== null) this.reading.usage.outputTokens = null;
      return message === begun ? null : { ...data, message };
    }
    // Not every server ends each block.
    for (const key of this.open.keys()) this.settle(key);
    if (type === 'message_stop') this.reading.course.hasEnded = true;
    this.noteUsage(data.usage);
    const written = fieldsOf(data.delta);
    const delta = this.withStopReason(written);
    return delta === written ? null : { ...data, delta };
  }

  private takeBlockEvent(event: Piece): Release {
    const { index, content_block: begun, delta } = event.data;
    const key = JSON.stringify([index]);
    if (event.type === 'content_block_start') {
      this.settle(key);
      const block = fieldsOf(begun);
      this.otherBlock = block.type === 'tool_use' ? null : key;
      if (block.type !== 'tool_use') return () => event.raw;
      const call: OpenCall = { index, block, json: '', lostEvents: this.reading.lostEvents };
      this.open.set(key, call);
      return partOf(call, event, 'first');
    }
    const call = this.open.get(key);
    const json = fieldsOf(delta).partial_json;
    if (call === undefined) {
      // Input for a call that has been judged could still change it.
      const isStray = json !== undefined && key !== this.otherBlock;
      return () => (isStray ? '' : event.raw);
    }
    call.json += textOf(json);
    if (event.type === 'content_block_stop') this.settle(key);
    return partOf(call, event, 'later');
  }

  private settle(key: string): void {
    const call = this.open.get(key);
    if (call === undefined) return;
    this.open.delete(key);
    const isIntact = call.lostEvents === this.reading.lostEvents;
    const replacement = this.decide(call.block, [isIntact ? argumentsOf(call.json) : undefined]);
    call.replacement = replacement && eventsFor(call.index, blockFor(call.block, replacement));
  }

  private decide({ id, name, input }: Fields, streamed: unknown[]): Replacement | null {
    const inputs = [argumentsOf(input), ...streamed];
    return this.reading.decide({ id: textOf(id), names: [textOf(name)], inputs });
  }

  private withStopReason(holder: Fields): Fields {
    const isWrong = holder.stop_reason === 'tool_use' && this.reading.hasLostItsCalls;
    return isWrong ? { ...holder, stop_reason: 'end_turn' } : holder;
  }

  /** A later report has the totals so far, of some of the counters. */
  private noteUsage(usage: unknown): void {
    if (!isFields(usage)) return;
    const known = this.reading.usage;
    this.reading.usage = {
      inputTokens: countOf(usage.input_tokens) ?? known?.inputTokens ?? null,
      outputTokens: countOf(usage.output_tokens) ?? known?.outputTokens ?? null,
      cacheReadTokens: countOf(usage.cache_read_input_tokens) ?? known?.cacheReadTokens ?? null,
      cacheWriteTokens:
        countOf(usage.cache_creation_input_tokens) ?? known?.cacheWriteTokens ?? null,
    };
  }
}

function blockFor({ id }: Fields, { reason, tool }: Replacement): Fields {
  if (tool === null) return { type: 'text', text: reason };
  return { type: 'tool_use', id, name: tool.name, input: { reason } };
}

function eventsFor(index: unknown, block: Fields): Raw {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ]
    .map(eventOf)
    .join('');
}
