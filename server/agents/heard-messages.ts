import { LIMITS } from '../../shared/limits';
import { plainText } from '../../shared/plain-text';
import type { Heard, Utterance } from './interactive';
import { withinReplyLimit } from './reply-buffer';

const MOST_MESSAGES = 10_000;

type Message = Utterance & { at: number; session: string | null };

/** Collects what was said in a conversation, in bounded memory. The earliest goes first. */
export class HeardMessages {
  private readonly messages: Message[] = [];
  private bytes = 0;
  private isCut = false;

  add(message: Message): void {
    const text = withinReplyLimit(plainText(message.text).trim());
    if (text === '') return;
    this.messages.push({ ...message, text });
    this.bytes += Buffer.byteLength(text);
    while (this.bytes > LIMITS.text || this.messages.length > MOST_MESSAGES) {
      this.bytes -= Buffer.byteLength(this.messages.shift()?.text ?? '');
      this.isCut = true;
    }
  }

  end(): Pick<Heard, 'messages' | 'isCut' | 'session'> {
    const messages = this.messages.toSorted((a, b) => a.at - b.at);
    return {
      messages: messages.map(({ role, text }) => ({ role, text })),
      isCut: this.isCut,
      session: messages.at(-1)?.session ?? null,
    };
  }
}
