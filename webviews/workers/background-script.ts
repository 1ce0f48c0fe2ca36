import { Limiter } from './limiter';

export type Reply<Answer> = { answer: Answer } | { error: string };

/** A worker that starts when it is first asked, and answers one question at a time. */
export class BackgroundScript<Question, Answer> {
  private worker: Worker | null = null;
  private readonly turns = new Limiter(1);

  /** A worker that takes longer than `patienceMs` is ended, so that one bad input holds up no other. */
  constructor(
    private readonly file: string,
    private readonly patienceMs: number,
  ) {}

  /** `question` is called when its turn comes, and is told if the worker is a new one. */
  ask(
    question: (isNew: boolean) => Question | Promise<Question>,
    signal: AbortSignal,
  ): Promise<Answer> {
    return this.turns.run(async () => {
      signal.throwIfAborted();
      const message = await question(this.worker === null);
      const reply = await this.exchange((this.worker ??= await start(this.file)), message);
      if ('error' in reply) throw new Error(reply.error);
      return reply.answer;
    });
  }

  private exchange(worker: Worker, message: Question): Promise<Reply<Answer>> {
    return new Promise((resolve) => {
      const giveUp = (error: string): void => {
        clearTimeout(timer);
        worker.terminate();
        this.worker = null;
        resolve({ error });
      };
      const timer = setTimeout(() => giveUp('It took too long.'), this.patienceMs);
      worker.onerror = (event) => {
        event.preventDefault();
        giveUp(`${this.file} could not be run. Reload the page to try again.`);
      };
      worker.onmessage = ({ data }: MessageEvent<Reply<Answer>>) => {
        clearTimeout(timer);
        resolve(data);
      };
      worker.postMessage(message);
    });
  }
}

async function start(file: string): Promise<Worker> {
  const url = new URL(file, import.meta.url);
  if (url.origin === location.origin) return new Worker(url);
  // An editor serves a webview's files from another origin, which a worker may not have.
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${file} could not be loaded. Reload the page to try again.`);
  return new Worker(URL.createObjectURL(await response.blob()));
}
