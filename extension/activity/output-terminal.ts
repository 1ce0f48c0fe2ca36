import { StringDecoder } from 'node:string_decoder';
import { type Disposable, EventEmitter, type Pseudoterminal } from 'vscode';
import { oneLine, plainText } from '../../shared/plain-text';
import type { OutputPlace } from '../../shared/protocol/turns';
import { problemOf } from '../../shared/refusal';
import { isActive, isAgentWaiting } from '../../shared/task-status';
import type { Changes, Project } from '../connection/project';

const CTRL_C = '\x03';
const HIDE_CURSOR = '\x1b[?25l';

/** A task's output, across its turns and across connections. Nothing typed here reaches the agent. */
export class OutputTerminal implements Pseudoterminal {
  private readonly written = new EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly closed = new EventEmitter<void>();
  readonly onDidClose = this.closed.event;
  private readonly renamed = new EventEmitter<string>();
  readonly onDidChangeName = this.renamed.event;
  private subscription: Disposable | undefined;
  private reading: AbortController | undefined;
  /** Where the next stream begins, so that nothing is shown twice. */
  private place: OutputPlace | undefined;
  private readonly decoder = new StringDecoder('utf8');
  private isMidLine = false;
  private isCutOff = false;
  private name = '';

  constructor(
    private readonly project: Project,
    private readonly code: string,
  ) {}

  open(): void {
    this.written.fire(HIDE_CURSOR);
    this.note(`Watching ${this.code}. Ctrl+C closes this and leaves the agent running.`);
    this.subscription = this.project.onDidChange((changes) => this.hear(changes));
    this.hear('all');
  }

  handleInput(data: string): void {
    if (data === CTRL_C) this.closed.fire();
  }

  close(): void {
    this.reading?.abort();
    this.subscription?.dispose();
    for (const emitter of [this.written, this.closed, this.renamed]) emitter.dispose();
  }

  private hear(changes: Changes): void {
    const isConnected = this.project.state.kind === 'connected';
    if (isConnected === this.isCutOff) {
      this.note(isConnected ? 'Connected again.' : 'The connection to the daemon was lost.');
      this.isCutOff = !isConnected;
    }
    if (isConnected && changes === 'all') {
      this.reading?.abort();
      this.reading = new AbortController();
      void this.read(this.reading.signal);
    }
    this.rename();
  }

  private async read(signal: AbortSignal): Promise<void> {
    try {
      const client = await this.project.client();
      const params = { task: this.code, until: 'closed', from: this.place } as const;
      const { stream, from } = await client.call('lazy/turns/watch', params);
      let { offset } = from;
      for await (const chunk of client.read(stream, signal)) {
        if (signal.aborted) return;
        offset += chunk.length;
        this.place = { log: from.log, offset };
        this.write(plainText(this.decoder.write(chunk)));
      }
    } catch (error) {
      const { code, message, remedy } = problemOf(error);
      if (!signal.aborted && code !== 'connection_lost') this.note(`${message} ${remedy.next}`);
    }
  }

  /** The tab says why a terminal has gone quiet. */
  private rename(): void {
    const task = this.project.tasks.find(({ code }) => code === this.code);
    const isRunning =
      task !== undefined && isActive(task) && (task.waiting === null || isAgentWaiting(task));
    const why = this.isCutOff ? 'disconnected' : task === undefined ? 'ended' : 'idle';
    const name = isRunning && !this.isCutOff ? this.code : `${this.code} (${why})`;
    if (name !== this.name) this.renamed.fire(name);
    this.name = name;
  }

  private write(text: string): void {
    if (text === '') return;
    this.isMidLine = !text.endsWith('\n');
    this.written.fire(text.replaceAll('\n', '\r\n'));
  }

  /** In italics, which no agent can produce. */
  private note(text: string): void {
    this.written.fire(`${this.isMidLine ? '\r\n' : ''}\x1b[3m${oneLine(text)}\x1b[0m\r\n`);
    this.isMidLine = false;
  }
}
