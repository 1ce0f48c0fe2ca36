import { z } from 'zod';
import { briefLine } from '../brief-line';
import { failureDetail } from '../failure-detail';
import { lenient, parseLine, SESSION_ID } from '../output-fields';
import { exitDetail } from '../exit-detail';
import { failureInWords } from '../failure-in-words';
import type { AgentEvent, AgentFailure, RunEnd, RunResult, TurnLaunch } from '../harness';
import { LineSplitter } from '../line-splitter';
import { output } from '../output-event';
import { withinReplyLimit } from '../reply-buffer';

const SESSION_GONE = /(?:chat|conversation|session).{0,80}not found|failed to resume/i;
const WRONG_USAGE = /error: (?:unknown option|option )/i;
const TELLING_ARGUMENTS = ['command', 'path', 'pattern', 'url', 'query', 'toolName'];

const text = lenient(z.string());
const call = lenient(z.object({ name: text, args: lenient(z.record(z.string(), z.unknown())) }));

const cursorEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: lenient(z.string().regex(SESSION_ID)),
    model: text,
  }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ content: z.array(z.object({ text })) }),
  }),
  z.object({
    type: z.literal('tool_call'),
    subtype: z.literal('started'),
    /** One key names the tool, as `readToolCall` does. */
    tool_call: z.record(z.string(), call),
  }),
  z.object({ type: z.literal('result'), is_error: z.boolean(), result: text }),
]);
type CursorEvent = z.infer<typeof cursorEvent>;

/** Reads `--output-format stream-json` into readable output and the run's outcome. */
export class Transcript {
  private readonly lines = new LineSplitter();
  /** The reply, since the result runs all of the agent's messages together. */
  private lastText = '';
  private model: string | null = null;
  private result: Extract<CursorEvent, { type: 'result' }> | null = null;
  private isOtherSession = false;

  constructor(private readonly turn: Pick<TurnLaunch, 'kind' | 'session' | 'mask'>) {}

  read(chunk: string): AgentEvent[] {
    return this.lines.push(chunk).flatMap((line) => this.readLine(line));
  }

  finish(end: RunEnd): RunResult {
    for (const line of this.lines.end()) this.readLine(line);
    const failure = this.failureOf(end);
    const reply = this.lastText || (failure === null ? (this.result?.result ?? '') : '');
    return { reply: withinReplyLimit(reply), usage: null, model: this.model, failure };
  }

  private readLine(line: string): AgentEvent[] {
    const event = parseLine(cursorEvent, line);
    if (event === 'not_json') return output(briefLine(line, this.turn.mask));
    return event === null || this.isOtherSession ? [] : this.readEvent(event);
  }

  private readEvent(event: CursorEvent): AgentEvent[] {
    const { kind, session, mask } = this.turn;
    switch (event.type) {
      case 'system': {
        const { session_id: id, model } = event;
        this.model = model === undefined ? null : briefLine(model);
        if (id === undefined) return [];
        // A new chat would work from a prompt that leaves the task's history out.
        this.isOtherSession = session !== null && id !== session;
        return [this.isOtherSession ? { kind: 'give_up' } : { kind: 'session', id }];
      }
      case 'assistant': {
        const said = event.message.content.map((block) => block.text ?? '').join('');
        if (said.trim() === '') return [];
        const answer = { kind: 'answer', text: (this.lastText && '\n\n') + said } as const;
        this.lastText = said;
        return [...output(said), ...(kind === 'ask' ? [answer] : [])];
      }
      case 'tool_call':
        return output(briefLine(toolLine(event.tool_call), mask));
      case 'result':
        this.result = event;
        // The CLI has been known to stay after its result.
        return [{ kind: 'done' }];
    }
  }

  private failureOf(end: RunEnd): AgentFailure | null {
    const { result, turn } = this;
    if (this.isOtherSession) return { kind: 'session_lost', detail: 'Cursor began a new chat.' };
    if (result?.is_error === false) return null;
    const detail = failureDetail(result?.result ?? '', turn.mask) || exitDetail('Cursor', end);
    if (turn.session !== null && SESSION_GONE.test(detail)) return { kind: 'session_lost', detail };
    if (WRONG_USAGE.test(detail)) return { kind: 'config', detail };
    // Cursor's server reports most failures inside a stream that the proxy cannot read.
    const reported = failureInWords(detail);
    const seen = end.upstreamFailure?.kind === 'failed' ? null : end.upstreamFailure;
    const known =
      reported?.kind === 'usage_limit' && seen?.kind !== 'usage_limit' ? reported : seen;
    const hasVerdict = result !== null || (end.exit.kind === 'exited' && end.exit.code === 1);
    return known ?? reported ?? { kind: hasVerdict ? 'failed' : 'crash', detail };
  }
}

function toolLine(calls: Extract<CursorEvent, { type: 'tool_call' }>['tool_call']): string {
  const [key = 'tool', { name, args = {} } = {}] =
    Object.entries(calls).find(([each]) => /ToolCall$|^function$/.test(each)) ?? [];
  const telling = TELLING_ARGUMENTS.map((each) => args[each]).find(
    (value) => typeof value === 'string',
  );
  return `> ${name ?? key.replace(/ToolCall$/, '')} ${telling ?? ''}`;
}
