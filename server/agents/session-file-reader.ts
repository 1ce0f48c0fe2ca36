import type { Usage } from '../../shared/turn';
import { HeardMessages } from './heard-messages';
import type { Heard } from './interactive';
import { LineSplitter } from './line-splitter';

/** Finds what was said from some time on in the files, a row to a line, that a CLI keeps. */
export abstract class SessionFileReader {
  protected readonly messages = new HeardMessages();
  protected model: string | null = null;
  private readonly lines = new LineSplitter();

  constructor(protected readonly since: number) {}

  read(chunk: string): void {
    for (const line of this.lines.push(chunk)) this.readLine(line);
  }

  end(): Heard {
    for (const line of this.lines.end()) this.readLine(line);
    return { ...this.messages.end(), usage: this.totalUsage(), model: this.model };
  }

  protected abstract readLine(line: string): void;

  protected abstract totalUsage(): Usage | null;
}
