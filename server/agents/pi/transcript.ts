import type { Usage } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import type { AgentEvent, TurnLaunch } from '../harness';
import { LineSplitter } from '../line-splitter';
import { LAZY_MCP_SERVER } from '../mcp-server';
import { output } from '../output-event';
import { parseEvent, type PiEvent } from './events';
import { type AssistantMessage, hasFailed, textOf, TokenCount } from './messages';

/** The argument that says most about a tool call is the first of these that it has. */
const TELLING_ARGUMENTS = ['command', 'pattern', 'path', 'url', 'query', 'message'];

/** What a run has shown. */
export interface RunFacts {
  /** The last thing that the agent said in an answer that it finished. */
  lastText: string;
  /** Its `stopReason` is the only verdict that Pi gives. */
  lastMessage: AssistantMessage | null;
  model: string | null;
  usage: Usage | null;
}

/** Reads Pi's stdout into readable output and the facts that decide the outcome. */
export class Transcript {
  private readonly facts: Omit<RunFacts, 'usage'> = {
    lastText: '',
    lastMessage: null,
    model: null,
  };
  private readonly lines = new LineSplitter();
  private readonly tokens = new TokenCount();
  /** What goes before the answer's next piece, so that each block of text is a paragraph. */
  private gap: '' | '\n\n' | null = null;

  constructor(private readonly turn: Pick<TurnLaunch, 'kind' | 'mask'>) {}

  read(chunk: string): AgentEvent[] {
    return this.lines.push(chunk).flatMap((line) => this.readLine(line));
  }

  end(): RunFacts {
    for (const line of this.lines.end()) this.readLine(line);
    return { ...this.facts, usage: this.tokens.total() };
  }

  private readLine(line: string): AgentEvent[] {
    const event = parseEvent(line);
    if (event === null) return [];
    return event === 'not_json' ? this.brief(line) : this.readEvent(event);
  }

  private readEvent(event: PiEvent): AgentEvent[] {
    switch (event.type) {
      case 'session':
        return [{ kind: 'session', id: event.id }];
      case 'message_update':
        return this.turn.kind === 'ask' ? this.readPiece(event.assistantMessageEvent) : [];
      case 'message_end':
        return this.readMessage(event.message);
      case 'tool_execution_start':
        return this.brief(toolLine(event.toolName, event.args ?? {}));
      case 'tool_execution_end':
        return this.brief(`! ${textOf(event.result?.content ?? 'The tool failed.')}`);
      case 'compaction_end':
        this.tokens.add(event.result.usage);
        return output('! The session was summarised to fit the model.');
    }
  }

  private readPiece({ type, delta }: { type: string; delta?: string | undefined }): AgentEvent[] {
    if (type === 'text_start' && this.gap !== null) this.gap = '\n\n';
    if (!delta) return [];
    const text = (this.gap ?? '') + delta;
    this.gap = '';
    return [{ kind: 'answer', text }];
  }

  private readMessage(message: AssistantMessage): AgentEvent[] {
    this.facts.lastMessage = message;
    this.tokens.addMessage(message);
    if (hasFailed(message)) {
      return this.brief(`! The model request failed: ${message.errorMessage ?? 'it was aborted'}`);
    }
    const text = textOf(message.content);
    const model = message.responseModel ?? message.model;
    if (model !== undefined) this.facts.model = briefLine(model);
    if (text.trim() !== '') this.facts.lastText = text;
    return output(text);
  }

  private brief(text: string): AgentEvent[] {
    return output(briefLine(text, this.turn.mask));
  }
}

function toolLine(name: string, input: Record<string, unknown>): string {
  const telling = TELLING_ARGUMENTS.map((key) => input[key]).find(
    (value) => typeof value === 'string',
  );
  return `> ${name.replace(`mcp__${LAZY_MCP_SERVER}__`, '')} ${telling ?? ''}`;
}
