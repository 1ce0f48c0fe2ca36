import { type Fields, textOf } from './json';
import { argumentsOf, type Replacement } from './reading';
import { eventOf, type Raw } from './server-sent-events';

/** The built-in tools that the agent runs, each with the field that says what to do. */
const BUILT_IN_CALLS = new Map([
  ['local_shell_call', 'action'],
  ['shell_call', 'action'],
  ['apply_patch_call', 'operation'],
]);

/** Whether an item of OpenAI Responses is a call for the agent to run. */
export function isCall({ type }: Fields): boolean {
  return (
    type === 'function_call' || type === 'custom_tool_call' || BUILT_IN_CALLS.has(textOf(type))
  );
}

export function idOf(call: Fields): string {
  return textOf(call.call_id) || textOf(call.id);
}

/** As the other formats spell it: `mcp__SERVER__TOOL`. */
export function nameOf({ type, name, namespace }: Fields): string {
  if (BUILT_IN_CALLS.has(textOf(type))) return textOf(type).replace(/_call$/, '');
  const space = textOf(namespace).replace(/__$/, '');
  return space === '' || space === 'functions' ? textOf(name) : `${space}__${textOf(name)}`;
}

export function inputOf(call: Fields): unknown {
  const field = BUILT_IN_CALLS.get(textOf(call.type));
  if (field !== undefined) return argumentsOf(call[field]);
  return call.type === 'custom_tool_call' ? (call.input ?? '') : argumentsOf(call.arguments);
}

/** What stands for a denied call. Its `call_id` is the same. */
export function itemFor(call: Fields, { reason, tool }: Replacement): Fields {
  // When an item comes back to the provider, its id must begin as those of its type do.
  const id = (prefix: string): unknown =>
    typeof call.id === 'string' ? call.id.replace(/^(?:fc|ctc|lsh?|sh|apc)_/, prefix) : call.id;
  const status = 'completed';
  if (tool === null) {
    const content = [{ type: 'output_text', text: reason, annotations: [] }];
    return { type: 'message', id: id('msg_'), status, role: 'assistant', content };
  }
  const written = JSON.stringify({ reason });
  const type = 'function_call';
  return { type, id: id('fc_'), status, call_id: idOf(call), ...tool, arguments: written };
}

/** The events that stream a replacement, in the place of the event `first`. */
export function eventsFor(first: Fields, item: Fields, reason: string): Raw {
  const { output_index, sequence_number } = first;
  const part = { type: 'output_text', text: reason, annotations: [] };
  const [empty, inside] =
    item.type === 'message'
      ? [
          { content: [] },
          [
            { type: 'response.content_part.added', part: { ...part, text: '' } },
            { type: 'response.output_text.delta', delta: reason },
            { type: 'response.output_text.done', text: reason },
            { type: 'response.content_part.done', part },
          ].map((event) => ({ ...event, content_index: 0 })),
        ]
      : [
          { arguments: '' },
          [
            { type: 'response.function_call_arguments.delta', delta: item.arguments },
            { type: 'response.function_call_arguments.done', arguments: item.arguments },
          ],
        ];
  return [
    { type: 'response.output_item.added', item: { ...item, ...empty, status: 'in_progress' } },
    ...inside.map((event) => ({ ...event, item_id: item.id })),
    { type: 'response.output_item.done', item },
  ]
    .map((event) => eventOf({ ...event, output_index, sequence_number }))
    .join('');
}
