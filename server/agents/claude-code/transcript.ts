import type { Usage } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import type { AgentEvent } from '../harness';
import { LineSplitter } from '../line-splitter';
import { LAZY_MCP_SERVER } from '../mcp-server';
import { output } from '../output-event';
import type { AnswerPieces } from './answer-pieces';
import { type ClaudeEvent, type ContentBlock, parseEvent, type ResultEvent } from './events';
import { addUsage } from './usage';

/** The argument that says most about a tool call is the first of these that it has. */
const TELLING_ARGUMENTS = [
  'command',
  'file_path',
  'pattern',
  'url',
  'query',
  'message',
  'skill',
  'description',
];

/** What a run has shown so far. */
export interface RunFacts {
  /** The last thing that the agent itself said. */
  lastText: string;
  model: string | null;
  /** The CLI's name for its last failed request, such as `rate_limit`. */
  apiError: string | null;
  /** When a subscription's limit that was reached resets, in milliseconds since the epoch. */
  limitResetsAt: number | null;
  /** The state of lazy's MCP server, when that is not usable. */
  brokenMcpState: string | null;
  usage: Usage | null;
  /** The last one; work in the background can wake the agent after it has come to rest. */
  result: ResultEvent | null;
}

/** Reads Claude Code's stdout into readable output and the facts that decide the outcome. */
export class Transcript {
  readonly facts: RunFacts = {
    lastText: '',
    model: null,
    apiError: null,
    limitResetsAt: null,
    brokenMcpState: null,
    usage: null,
    result: null,
  };
  private readonly lines = new LineSplitter();

  constructor(
    private readonly answer: AnswerPieces | null,
    private readonly mask = (text: string): string => text,
  ) {}

  read(chunk: string): AgentEvent[] {
    return this.lines.push(chunk).flatMap((line) => this.readLine(line));
  }

  end(): RunFacts {
    for (const line of this.lines.end()) this.readLine(line);
    return this.facts;
  }

  private readLine(line: string): AgentEvent[] {
    const event = parseEvent(line);
    if (event === 'not_json') return output(this.brief(line));
    if (event === null) return [];
    return [...this.readEvent(event), ...(this.answer?.read(event) ?? [])];
  }

  private readEvent(event: ClaudeEvent): AgentEvent[] {
    switch (event.type) {
      case 'system':
        return this.readSystem(event);
      case 'assistant':
        return this.readAssistant(event);
      case 'user':
        return event.message.content.flatMap((block) => output(this.brief(failedToolLine(block))));
      case 'rate_limit_event': {
        const { status, resetsAt } = event.rate_limit_info;
        this.facts.limitResetsAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : null;
        return [];
      }
      case 'result':
        this.facts.result = event;
        this.facts.usage = addUsage(this.facts.usage, event);
        return [];
      default:
        return [];
    }
  }

  private readSystem(event: Extract<ClaudeEvent, { type: 'system' }>): AgentEvent[] {
    if (event.subtype === 'api_retry') {
      return output(`! The model request failed (${event.error_status ?? 'no answer'}); retrying.`);
    }
    if (event.subtype !== 'init') return [];
    const state =
      event.mcp_servers?.find(({ name }) => name === LAZY_MCP_SERVER)?.status ?? 'missing';
    if (state !== 'connected') {
      // Without lazy's tools the agent cannot commit, and would only spend tokens.
      this.facts.brokenMcpState = briefLine(state);
      return [{ kind: 'give_up' }];
    }
    return event.session_id === undefined ? [] : [{ kind: 'session', id: event.session_id }];
  }

  private readAssistant(event: Extract<ClaudeEvent, { type: 'assistant' }>): AgentEvent[] {
    const { content, model } = event.message;
    const isMainAgent = event.parent_tool_use_id === undefined;
    if (isMainAgent) this.facts.apiError = event.error ?? null;
    if (isMainAgent && event.error === undefined && model !== '<synthetic>') {
      this.facts.model = model === undefined ? this.facts.model : briefLine(model);
      this.facts.lastText = content.findLast((block) => block.text)?.text ?? this.facts.lastText;
    }
    return content.flatMap((block) =>
      output(block.type === 'tool_use' ? this.brief(toolLine(block)) : (block.text ?? '')),
    );
  }

  private brief(text: string): string {
    return briefLine(text, this.mask);
  }
}

function toolLine({ name = 'tool', input = {} }: ContentBlock): string {
  const telling = TELLING_ARGUMENTS.map((key) => input[key]).find(
    (value) => typeof value === 'string',
  );
  return `> ${name.replace(`mcp__${LAZY_MCP_SERVER}__`, '')} ${telling ?? ''}`;
}

function failedToolLine({ type, is_error, content }: ContentBlock): string {
  if (type !== 'tool_result' || is_error !== true) return '';
  const cause = typeof content === 'string' ? content : 'The tool failed.';
  return `! ${cause.replace(/<\/?tool_use_error>/g, '')}`;
}
