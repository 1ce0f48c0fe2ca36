import { changedList, type Format, type Release } from './format';
import { type Fields, fieldsOf, isFields, listOf, textOf } from './json';
import { argumentsOf, type Reading, type Replacement, requireFewCalls } from './reading';
import { eventOf, type Piece } from './server-sent-events';

interface Call {
  choice: unknown;
  /** Where the endpoint put it among the choice's calls. */
  index: unknown;
  /** How many calls before it became text, and so left a gap. */
  gap: number;
  id: string;
  names: string[];
  input: string;
  isFreeText: boolean;
  lostEvents: number;
  /** Undefined until it is judged, and null if it is allowed. */
  replacement?: Replacement | null;
}

/** An entry of `tool_calls`, or the `function_call` of the format's older form. */
interface Fragment {
  written: Fields;
  isOlderForm: boolean;
  /** Null for more of a call that has been judged, which could still change it. */
  call: Call | null;
  isFirst: boolean;
}

/** OpenAI Chat Completions. No event ends a single call, so all are held until their choice ends. */
export class ChatFormat implements Format {
  readonly keepAlive = ': keep-alive\n\n';
  private readonly calls: Call[] = [];

  constructor(private readonly reading: Reading) {}

  claims({ data, text }: Piece): boolean {
    return Array.isArray(data.choices) || text === '[DONE]';
  }

  take({ data, raw, text }: Piece): Release {
    const { course } = this.reading;
    if (text === '[DONE]') {
      // A gateway may end a stream that has failed with it too.
      if (course.error === null) this.settle(this.calls);
      course.hasEnded = true;
      return () => raw;
    }
    course.hasBegun = true;
    const chunk = this.whole(data);
    const choices = listOf(chunk.choices);
    const fragments = choices.map((choice) => this.gather(choice.index, fieldsOf(choice.delta)));
    for (const { index, finish_reason: reason } of choices) {
      if (textOf(reason) === '' || reason === 'error') continue;
      course.hasEnded = true;
      this.settle(this.calls.filter((call) => call.choice === index));
    }
    return () => {
      if (fragments.flat().some(({ call }) => call && call.replacement === undefined)) return null;
      const changed = changedList(choices, (choice) =>
        this.rewritten(choice, 'delta', fragments[choices.indexOf(choice)] ?? []),
      );
      return changed === null && chunk === data
        ? raw
        : eventOf({ ...chunk, choices: changed ?? choices });
    };
  }

  whole(answer: Fields): Fields {
    if (!Array.isArray(answer.choices)) return answer;
    const { prompt_tokens, completion_tokens, prompt_tokens_details } = fieldsOf(answer.usage);
    this.reading.noteModel(answer.model);
    this.reading.noteOpenAiUsage(prompt_tokens, completion_tokens, prompt_tokens_details);
    const choices = changedList(listOf(answer.choices), (choice) => {
      if (!isFields(choice.message)) return choice;
      const fragments = entriesOf(choice.message).map((entry) => {
        const call = this.newCall(choice.index, undefined);
        addTo(call, entry.written);
        return { ...entry, call, isFirst: true };
      });
      this.settle(fragments.map(({ call }) => call));
      return this.rewritten(choice, 'message', fragments);
    });
    return choices === null ? answer : { ...answer, choices };
  }

  private gather(choice: unknown, delta: Fields): Fragment[] {
    return entriesOf(delta).map((entry) => {
      const { index, id } = entry.written;
      // Some servers give every call the same index, or none, and tell them apart by id.
      const here = this.calls.filter((call) => call.choice === choice && call.index === index);
      const hasName = textOf(fieldsOf(entry.written.function ?? entry.written.custom).name) !== '';
      const known =
        here.findLast((call) => textOf(id) === '' || call.id === '' || call.id === id) ??
        // Others give each fragment of one call a new id, and only the first a name.
        (hasName ? undefined : here.at(-1));
      if (known?.replacement !== undefined) return { ...entry, call: null, isFirst: false };
      const call = known ?? this.newCall(choice, index);
      if (known === undefined) requireFewCalls(this.calls.push(call));
      addTo(call, entry.written);
      return { ...entry, call, isFirst: known === undefined };
    });
  }

  private newCall(choice: unknown, index: unknown): Call {
    const { lostEvents } = this.reading;
    return { choice, index, gap: 0, id: '', names: [], input: '', isFreeText: false, lostEvents };
  }

  private settle(calls: Call[]): void {
    const open = calls.filter(({ replacement }) => replacement === undefined);
    for (const call of open) {
      const input = call.isFreeText ? call.input : argumentsOf(call.input);
      call.replacement = this.reading.decide({
        id: call.id,
        // Some clients join the pieces of a name, and some keep one of them.
        names: [...call.names, call.names.join('')],
        inputs: [call.lostEvents === this.reading.lostEvents ? input : undefined],
      });
      call.input = '';
    }
    const texts = calls.filter(({ replacement }) => replacement?.tool === null);
    for (const call of open) {
      const isBefore = ({ choice, index }: Call): boolean =>
        choice === call.choice && Number(index) < Number(call.index);
      call.gap = texts.filter(isBefore).length;
    }
  }

  private rewritten(choice: Fields, field: 'delta' | 'message', fragments: Fragment[]): Fields {
    const asksForResults = ['tool_calls', 'function_call'].includes(textOf(choice.finish_reason));
    const ended =
      asksForResults && this.reading.hasLostItsCalls
        ? { ...choice, finish_reason: 'stop' }
        : choice;
    if (fragments.every(({ call }) => call?.replacement === null && call.gap === 0)) return ended;

    const message = fieldsOf(choice[field]);
    const kept = fragments.flatMap((fragment) => {
      const written = entryFor(fragment);
      return written === null ? [] : [{ ...fragment, written }];
    });
    const calls = kept.filter(({ isOlderForm }) => !isOlderForm).map(({ written }) => written);
    const reasons = fragments.map(({ call, isFirst }) =>
      isFirst && call?.replacement?.tool === null ? `\n\n${call.replacement.reason}` : '',
    );
    return {
      ...ended,
      [field]: {
        ...message,
        content: textOf(message.content) + reasons.join('') || message.content,
        tool_calls: calls.length === 0 ? undefined : calls,
        function_call: kept.find(({ isOlderForm }) => isOlderForm)?.written.function,
      },
    };
  }
}

function entriesOf(message: Fields): Pick<Fragment, 'written' | 'isOlderForm'>[] {
  const older = isFields(message.function_call) ? [{ function: message.function_call }] : [];
  return [
    ...listOf(message.tool_calls).map((written) => ({ written, isOlderForm: false })),
    ...older.map((written) => ({ written, isOlderForm: true })),
  ];
}

function addTo(call: Call, entry: Fields): void {
  const { name, arguments: written, input } = fieldsOf(entry.function ?? entry.custom);
  const text = written ?? input ?? '';
  call.id ||= textOf(entry.id);
  call.isFreeText ||= !isFields(entry.function) && isFields(entry.custom);
  if (textOf(name) !== '' && !call.names.includes(textOf(name))) call.names.push(textOf(name));
  call.input += typeof text === 'string' ? text : JSON.stringify(text);
}

/** A denied call's whole replacement takes the place of its first fragment. */
function entryFor({ written, call, isFirst }: Fragment): Fields | null {
  if (call === null) return null;
  const { replacement, id, gap } = call;
  const index = typeof written.index === 'number' ? written.index - gap : written.index;
  if (replacement === null) return { ...written, index };
  if (!isFirst || !replacement?.tool) return null;
  const { tool, reason } = replacement;
  const called = { name: tool.name, arguments: JSON.stringify({ reason }) };
  // What else it has stays, since some providers want a signature back with the call.
  return { ...written, index, id, type: 'function', function: called, custom: undefined };
}
