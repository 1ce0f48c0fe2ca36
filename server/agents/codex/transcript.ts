import type { Usage } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import type { AgentEvent, TurnLaunch } from '../harness';
import { LAZY_MCP_SERVER } from '../mcp-server';
import { output } from '../output-event';
import type { Item, Notification, TurnError } from './messages';
import { UsageMeter } from './usage';

/** Codex tries these again at once. For any other it may first sit out a long `retry-after`. */
const BROKEN_STREAM = /^stream disconnected before completion: (?:transport error|stream closed)/i;

export interface TurnFacts {
  /** The last thing that the agent itself said. */
  lastText: string;
  usage: Usage | null;
  /** Null if the turn was never seen to end. */
  ending: { kind: 'completed' | 'unjudged' } | { kind: 'failed'; error: TurnError } | null;
}

/** Reads a turn's notifications into readable output and the facts that decide the outcome. */
export class Transcript {
  private readonly meter = new UsageMeter();
  private thread: string | null = null;
  private lastText = '';
  private ending: TurnFacts['ending'] = null;
  private hasHookRun = false;
  /** The message that the last piece of the answer belongs to. */
  private answering: string | null = null;

  constructor(private readonly turn: Pick<TurnLaunch, 'kind' | 'mask'>) {}

  /** Names the main agent's thread. */
  follow(thread: string): void {
    this.thread = thread;
  }

  isOver(): boolean {
    return this.ending !== null;
  }

  facts(): TurnFacts {
    return { lastText: this.lastText, usage: this.meter.usage, ending: this.ending };
  }

  read({ method, params }: Notification): AgentEvent[] {
    const isMain = 'threadId' in params && params.threadId === this.thread;
    switch (method) {
      case 'turn/started':
        this.meter.beginTurn(params.threadId, params.turn.id);
        return [];
      case 'thread/tokenUsage/updated':
        this.meter.report(params.threadId, params.turnId, params.tokenUsage);
        return [];
      case 'turn/completed': {
        const { status, error = { message: `Its turn was ${status}.` } } = params.turn;
        if (!isMain) return [];
        this.ending ??= status === 'completed' ? { kind: status } : { kind: 'failed', error };
        return [];
      }
      case 'error':
        return params.willRetry && isMain ? this.readRetry(params.error) : [];
      case 'hook/completed':
        this.hasHookRun = true;
        return (params.run.entries ?? []).flatMap(({ text }) => this.line(`! ${text}`));
      case 'mcpServer/startupStatus/updated':
        return params.status === 'failed' ? this.line(`! ${params.error ?? params.name}`) : [];
      case 'item/agentMessage/delta':
        return isMain ? this.answer(params.itemId, params.delta) : [];
      case 'item/started':
        return this.readStart(params.item);
      case 'item/completed':
        if (params.item.type !== 'agentMessage') return this.line(failureLine(params.item));
        return isMain ? this.readWords(params.item) : output(params.item.text ?? '');
    }
  }

  /** One short line of output, or none for no text. */
  line(text: string): AgentEvent[] {
    return output(briefLine(text, this.turn.mask));
  }

  private readRetry(error: TurnError): AgentEvent[] {
    const message = error.additionalDetails ?? error.message;
    if (BROKEN_STREAM.test(message)) return output('! The answer broke off; retrying.');
    // Waits are lazy's, which shows them and survives a restart.
    this.ending ??= { kind: 'failed', error: { ...error, message } };
    return [{ kind: 'give_up' }];
  }

  private readStart(item: Item): AgentEvent[] {
    const line = this.line(toolLine(item));
    const isJudged = item.type === 'commandExecution' || item.type === 'fileChange';
    if (!isJudged || this.hasHookRun) return line;
    this.ending ??= { kind: 'unjudged' };
    return [...line, { kind: 'give_up' }];
  }

  private readWords({ id = '', text = '' }: Item): AgentEvent[] {
    if (text !== '') this.lastText = text;
    // Each message is repeated whole. It comes only that way from a server that sends no pieces.
    return [...output(text), ...(id === this.answering ? [] : this.answer(id, text))];
  }

  private answer(message: string, text: string): AgentEvent[] {
    if (this.turn.kind !== 'ask' || text === '') return [];
    const gap = this.answering === null || this.answering === message ? '' : '\n\n';
    this.answering = message;
    return [{ kind: 'answer', text: gap + text }];
  }
}

function toolLine(item: Item): string {
  switch (item.type) {
    case 'commandExecution':
      return `> shell ${(item.command ?? '').replace(/^\S+ -l?c /, '')}`;
    case 'fileChange':
      return `> apply_patch ${(item.changes ?? []).map(({ path }) => path).join(' ')}`;
    case 'mcpToolCall': {
      const server = item.server === LAZY_MCP_SERVER ? '' : `${item.server ?? ''}/`;
      return `> ${server}${item.tool ?? 'tool'} ${item.arguments?.message ?? ''}`;
    }
    default:
      return '';
  }
}

function failureLine({ status, error, exitCode }: Item): string {
  if (status !== 'failed') return '';
  return `! ${error?.message ?? (exitCode ? `Exit code ${exitCode}` : 'The tool failed.')}`;
}
