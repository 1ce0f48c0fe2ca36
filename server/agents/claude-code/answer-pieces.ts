import type { AgentEvent } from '../harness';
import type { ClaudeEvent } from './events';

/** Picks the main agent's words out of its events as they come, a paragraph for each block. */
export class AnswerPieces {
  private hasSpoken = false;
  /** Whether the block being written has come piece by piece. */
  private isMidBlock = false;

  read(event: ClaudeEvent): AgentEvent[] {
    if (event.type !== 'stream_event' && event.type !== 'assistant') return [];
    if (event.parent_tool_use_id !== undefined) return [];
    if (event.type === 'stream_event') {
      if (event.event.type === 'content_block_start') this.isMidBlock = false;
      const pieces = this.say(event.event.delta?.text);
      this.isMidBlock ||= pieces.length > 0;
      return pieces;
    }
    // Each block is repeated whole. It comes only that way when the request was not streamed.
    const isNews = !this.isMidBlock && event.error === undefined;
    this.isMidBlock = false;
    return isNews ? event.message.content.flatMap(({ text }) => this.say(text)) : [];
  }

  private say(text = ''): AgentEvent[] {
    if (text === '') return [];
    const gap = this.hasSpoken && !this.isMidBlock ? '\n\n' : '';
    this.hasSpoken = true;
    return [{ kind: 'answer', text: gap + text }];
  }
}
