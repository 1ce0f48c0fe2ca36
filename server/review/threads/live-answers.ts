import { EventEmitter } from 'node:events';
import { LIMITS } from '../../../shared/limits';

/** What agents have written so far in answer to asks. Only the finished answer is stored. */
export class LiveAnswers {
  private readonly answers = new Map<number, { bytes: Buffer; length: number }>();
  private readonly writes = new EventEmitter().setMaxListeners(0);

  /** What is past the limit of a reply is dropped. */
  append(ask: number, text: string): void {
    // Pages that are never written to cost no memory.
    const answer = this.answers.get(ask) ?? { bytes: Buffer.alloc(LIMITS.text), length: 0 };
    this.answers.set(ask, answer);
    answer.length += answer.bytes.write(text, answer.length);
    this.writes.emit(String(ask));
  }

  /** The bytes never change, and stay valid after `forget`. */
  soFar(ask: number): Buffer | null {
    const answer = this.answers.get(ask);
    return answer === undefined ? null : answer.bytes.subarray(0, answer.length);
  }

  onWrite(ask: number, listener: () => void): () => void {
    this.writes.on(String(ask), listener);
    return () => this.writes.off(String(ask), listener);
  }

  forget(ask: number): void {
    this.answers.delete(ask);
  }
}
