import { briefLine } from '../brief-line';
import type { AgentEvent, TurnLaunch } from '../harness';
import { ReplyBuffer } from '../reply-buffer';
import type { ToolCall, Update } from './messages';

const MOST_OPEN_CALLS = 16;

/** Reads what the agent does during its prompt into readable output and a reply. */
export class Updates {
  /** The last message; those before it are remarks between tool calls. */
  private message = new ReplyBuffer();
  private messageId: string | undefined;
  private state: 'silent' | 'speaking' | 'paused' = 'silent';
  private isMidLine = false;
  private readonly calls = new Map<string, ToolCall>();

  constructor(private readonly turn: Pick<TurnLaunch, 'kind' | 'mask'>) {}

  read(update: Update): AgentEvent[] {
    if (update.sessionUpdate === 'agent_message_chunk') {
      return this.say(update.content.text, update.messageId);
    }
    const call = this.completed(update);
    const isNew = update.sessionUpdate === 'tool_call' && !this.calls.has(call.toolCallId);
    this.calls.delete(call.toolCallId);
    if (call.status !== 'completed' && call.status !== 'failed') this.remember(call);
    const title = call.title ?? call.name ?? 'tool';
    if (isNew && this.state === 'speaking') this.state = 'paused';
    return [
      ...(isNew ? [this.line(`> ${title}`)] : []),
      ...(update.status === 'failed' ? [this.line(`! ${title} failed`)] : []),
    ];
  }

  /** Some agents ask about a call that they have not told of. */
  announce(call: ToolCall): AgentEvent[] {
    if (this.calls.has(call.toolCallId)) return [];
    return this.read({ ...call, sessionUpdate: 'tool_call' });
  }

  /** An update or a permission request need only hold what has changed. */
  completed(call: ToolCall): ToolCall {
    const given = Object.entries<unknown>(call).filter(([, value]) => value !== undefined);
    return { ...(this.calls.get(call.toolCallId) ?? call), ...Object.fromEntries(given) };
  }

  line(text: string): AgentEvent {
    const start = this.isMidLine ? '\n' : '';
    this.isMidLine = false;
    return { kind: 'output', text: `${start}${briefLine(text, this.turn.mask)}\n` };
  }

  endOfLine(): AgentEvent[] {
    const wasMidLine = this.isMidLine;
    this.isMidLine = false;
    return wasMidLine ? [{ kind: 'output', text: '\n' }] : [];
  }

  reply(): string {
    return this.message.text();
  }

  private say(text: string, id: string | undefined): AgentEvent[] {
    const isNew = this.state !== 'speaking' || (id !== undefined && id !== this.messageId);
    if (text === '' || (isNew && text.trim() === '')) return [];
    const gap = isNew && this.state !== 'silent' ? '\n\n' : '';
    const events = isNew ? this.endOfLine() : [];
    if (isNew) this.message = new ReplyBuffer();
    this.message.append(text);
    this.messageId = id ?? this.messageId;
    this.state = 'speaking';
    this.isMidLine = !text.endsWith('\n');
    events.push({ kind: 'output', text });
    return this.turn.kind === 'ask' ? [...events, { kind: 'answer', text: gap + text }] : events;
  }

  private remember(call: ToolCall): void {
    this.calls.set(call.toolCallId, call);
    const [oldest = ''] = this.calls.keys();
    if (this.calls.size > MOST_OPEN_CALLS) this.calls.delete(oldest);
  }
}
