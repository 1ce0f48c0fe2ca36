import { changedList, type Format, type HeldCall, partOf, type Release } from './format';
import { type Fields, fieldsOf, isFields, listOf, textOf } from './json';
import { argumentsOf, type Reading, type Replacement, requireFewCalls } from './reading';
import { eventsFor, idOf, inputOf, isCall, itemFor, nameOf } from './responses-items';
import { eventOf, type Piece } from './server-sent-events';

const LAST_EVENT = /^response\.(?:completed|incomplete|failed|done)$/;
const INPUT_EVENT =
  /^response\.(?:function_call_arguments|custom_tool_call_input|shell_call_command)\./;

interface StreamedCall extends HeldCall {
  /** The event that announced it. */
  first: Fields;
  item: Fields;
  deltas: string;
  /** Its input, as each event that gave the whole of it did. */
  wholes: string[];
  lostEvents: number;
}

/** OpenAI Responses. */
export class ResponsesFormat implements Format {
  /** Codex counts events, and a comment is none. */
  readonly keepAlive = eventOf({ type: 'keepalive' });
  private open: StreamedCall[] = [];
  /** By the id of the call, since the last event repeats every item. */
  private readonly verdicts = new Map<string, Replacement | null>();

  constructor(private readonly reading: Reading) {}

  claims({ type }: Piece): boolean {
    return type.startsWith('response.');
  }

  take(event: Piece): Release {
    const { type, data } = event;
    this.reading.course.hasBegun = true;
    if (isFields(data.response) || LAST_EVENT.test(type)) return this.takeSnapshot(event);

    const item = fieldsOf(data.item);
    const isDone = type === 'response.output_item.done';
    const known = type === 'response.output_item.added' ? undefined : this.openCallOf(event);
    if (isCall(item)) {
      const { lostEvents } = this.reading;
      const call = known ?? { first: data, item, deltas: '', wholes: [], lostEvents };
      if (known === undefined) requireFewCalls(this.open.push(call));
      if (isDone || known !== undefined) this.settle(call, item);
      return partOf(call, event, known === undefined ? 'first' : 'later');
    }
    if (!INPUT_EVENT.test(type)) return () => event.raw;
    // Input for a call that has been judged could still change it.
    if (known === undefined) return () => '';
    known.deltas += textOf(data.delta);
    known.wholes.push(...[data.arguments, data.input].map(textOf).filter((text) => text !== ''));
    return partOf(known, event, 'later');
  }

  whole(response: Fields): Fields {
    if (!Array.isArray(response.output)) return response;
    this.note(response);
    const earlier = new Map(this.verdicts);
    const output = changedList(listOf(response.output), (item) => {
      if (!isCall(item)) return item;
      const call = { id: idOf(item), names: [nameOf(item)], inputs: [inputOf(item)] };
      const replacement = earlier.has(call.id)
        ? (earlier.get(call.id) ?? this.reading.reconsider(call))
        : this.reading.decide(call);
      this.verdicts.set(call.id, replacement);
      return replacement === null ? item : itemFor(item, replacement);
    });
    return output === null ? response : { ...response, output };
  }

  private takeSnapshot({ type, data, raw }: Piece): Release {
    const written = fieldsOf(data.response);
    this.note(written);
    if (LAST_EVENT.test(type)) this.reading.course.hasEnded = true;
    if (type === 'response.failed')
      this.reading.course.error = JSON.stringify({ error: written.error });
    // Not every server ends each item.
    for (const call of type === 'response.completed' ? this.open : []) {
      const last = listOf(written.output).find((item) => idOf(item) === idOf(call.item));
      this.settle(call, last ?? call.item);
    }
    const response = this.whole(written);
    const released = response === written ? raw : eventOf({ ...data, response });
    return () => released;
  }

  private openCallOf({ data }: Piece): StreamedCall | undefined {
    const id = data.item_id ?? fieldsOf(data.item).id;
    const { output_index: index } = data;
    return (
      this.open.find(({ item }) => id !== undefined && item.id === id) ??
      this.open.findLast(({ first }) => index === undefined || first.output_index === index)
    );
  }

  private settle(call: StreamedCall, last: Fields): void {
    this.open = this.open.filter((each) => each !== call);
    const { item, deltas, wholes } = call;
    const begun = textOf(item.arguments ?? item.input);
    const texts = [...new Set([...wholes, ...(deltas === '' ? [] : [deltas])])];
    const streamed = texts.map((text) => {
      if (item.type === 'shell_call') return { command: text };
      if (item.type === 'custom_tool_call') return text === deltas ? begun + text : text;
      return argumentsOf(text) ?? argumentsOf(begun + text);
    });
    const isIntact = call.lostEvents === this.reading.lostEvents;
    const replacement = this.reading.decide({
      id: idOf(last),
      names: [nameOf(item), nameOf(last)].filter((name) => name !== ''),
      // An announcement may hold only the start of the input.
      inputs: [inputOf(item) ?? {}, ...streamed, isIntact ? inputOf(last) : undefined],
    });
    this.verdicts.set(idOf(last), replacement);
    call.replacement =
      replacement && eventsFor(call.first, itemFor(last, replacement), replacement.reason);
  }

  private note({ model, usage }: Fields): void {
    const { input_tokens, output_tokens, input_tokens_details } = fieldsOf(usage);
    this.reading.noteModel(model);
    this.reading.noteOpenAiUsage(input_tokens, output_tokens, input_tokens_details);
  }
}
