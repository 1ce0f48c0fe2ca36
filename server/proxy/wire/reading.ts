import type { Usage } from '../../../shared/turn';
import type { Judge } from '../policy/turn-judge';
import type { Observation } from '../traffic';
import type { StreamCourse } from '../upstream-failure';
import { countOf, fieldsOf, isFields, parseJson, textOf } from './json';
import type { DeclaredTool, ModelRequest } from './model-request';

const MOST_CALLS = 4096;
const LONGEST_NAME = 256;

/** A stream can say a call's name or input more than once, and clients differ in which they use. */
export interface ProposedCall {
  id: string;
  names: string[];
  inputs: unknown[];
}

export interface Replacement {
  reason: string;
  /** Null if the request declares no `lazy_denied`, so that the reason has to go as text. */
  tool: DeclaredTool | null;
}

/** What the formats' readers share of one answer: the verdicts, and what is noted on the way. */
export class Reading {
  private model: string | null = null;
  usage: Usage | null = null;
  private readonly toolCalls: Observation['toolCalls'] = [];
  readonly course: StreamCourse = { hasBegun: false, hasEnded: false, error: null };
  /** A call that was open while this rose may lack a part. */
  lostEvents = 0;
  private readonly counts = { calls: 0, asText: 0 };

  constructor(
    private readonly request: ModelRequest,
    private readonly judge: Judge,
  ) {}

  /** Whether calls were made and each became text, so that the answer must not ask for results. */
  get hasLostItsCalls(): boolean {
    return this.counts.asText > 0 && this.counts.asText === this.counts.calls;
  }

  /** Null if the call is allowed. */
  decide(call: ProposedCall): Replacement | null {
    requireFewCalls(++this.counts.calls);
    const replacement = this.reconsider(call);
    if (replacement === null) {
      const name = (call.names.at(-1) ?? '').slice(0, LONGEST_NAME);
      this.toolCalls.push({ id: call.id.slice(0, LONGEST_NAME), name });
    } else if (replacement.tool === null) this.counts.asText++;
    return replacement;
  }

  /** For a call that has been counted, and that the answer repeats. */
  reconsider({ names, inputs }: Omit<ProposedCall, 'id'>): Replacement | null {
    for (const name of new Set(names.length === 0 ? [''] : names)) {
      for (const input of inputs.length === 0 ? [{}] : inputs) {
        const reason = this.judge({ name, input });
        if (reason !== null) return { reason, tool: this.request.deniedTool() };
      }
    }
    return null;
  }

  /** Also of an answer that broke off, or never began. */
  observation(): Observation {
    if (this.model === null) this.noteModel(this.request.fields.model);
    const { model, usage, toolCalls } = this;
    return { model, usage, toolCalls, toolResults: this.request.newestToolResults() };
  }

  noteModel(model: unknown): void {
    this.model = textOf(model).slice(0, LONGEST_NAME) || this.model;
  }

  /** OpenAI's input includes what the cache counters count. */
  noteOpenAiUsage(input: unknown, output: unknown, inputDetails: unknown): void {
    const [all, outputTokens] = [countOf(input), countOf(output)];
    if (all === null && outputTokens === null) return;
    const details = fieldsOf(inputDetails);
    const cacheReadTokens = countOf(details.cached_tokens);
    const cacheWriteTokens = countOf(details.cache_write_tokens);
    const cached = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
    const inputTokens = all === null ? null : Math.max(0, all - cached);
    this.usage = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
  }
}

/** Bounds the memory and the work that one answer can take. */
export function requireFewCalls(count: number): void {
  if (count > MOST_CALLS) throw new Error(`its answer has over ${MOST_CALLS} tool calls`);
}

/** A function's arguments, as JSON text or parsed. Undefined, which is denied, for any but an object. */
export function argumentsOf(written: unknown): unknown {
  if (written === undefined || written === null) return {};
  const parsed = typeof written === 'string' ? parseJson(written.trim() || '{}') : written;
  return isFields(parsed) ? parsed : undefined;
}
