import type { Disposable } from 'vscode';
import type { ThreadView } from '../../shared/protocol/threads';
import type { Project } from '../connection/project';

/** VS Code shows a thread's changes only once it has been left alone for 100 ms. */
const PAUSE_MS = 200;

interface LiveAnswer {
  text: string;
  hasEnded: boolean;
}

/** The answers of one task that are being written. */
export class LiveAnswers implements Disposable {
  readonly byAsk = new Map<number, LiveAnswer>();
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly project: Project,
    private readonly task: string,
    private readonly onChange: () => void,
  ) {}

  /** Reads the answer of each ask that is under way, and forgets the others. */
  follow(threads: readonly ThreadView[]): void {
    const messages = threads.flatMap((thread) => thread.messages);
    const asks = messages.filter(({ state }) => state === 'asking').map(({ id }) => id);
    for (const ask of this.byAsk.keys()) if (!asks.includes(ask)) this.byAsk.delete(ask);
    for (const ask of asks) if (this.byAsk.get(ask)?.hasEnded !== false) void this.read(ask);
  }

  dispose(): void {
    this.byAsk.clear();
    clearTimeout(this.pause);
  }

  private async read(ask: number): Promise<void> {
    const answer = { text: this.byAsk.get(ask)?.text ?? '', hasEnded: false };
    this.byAsk.set(ask, answer);
    const decoder = new TextDecoder();
    let text = '';
    try {
      const client = await this.project.client();
      const { stream } = await client.call('lazy/threads/watch', { task: this.task, message: ask });
      for await (const bytes of client.read(stream)) {
        if (this.byAsk.get(ask) !== answer) return;
        answer.text = text += decoder.decode(bytes, { stream: true });
        this.announce();
      }
    } catch {
      // Only the preview is lost. The answer, or why there is none, comes with the thread.
    } finally {
      answer.hasEnded = true;
    }
  }

  private announce(): void {
    this.pause ??= setTimeout(() => {
      this.pause = undefined;
      this.onChange();
    }, PAUSE_MS);
  }
}
