import { StringDecoder } from 'node:string_decoder';
import { commands, EventEmitter, type Pseudoterminal, type TerminalDimensions } from 'vscode';
import { awaitSuccessor } from '../../server/client/await-successor';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { Project as Location } from '../../server/client/project';
import type { TerminalSize } from '../../shared/link';
import type { ReportProgress } from '../../shared/progress';
import type { TerminalEnd } from '../../shared/protocol/terminals';
import { type Problem, problemOf, Refusal } from '../../shared/refusal';
import { DAEMON_RESTARTING, RESET_MODES } from '../../shared/terminal';
import { TerminalInput } from '../../shared/terminal-input';
import type { Project } from '../connection/project';
import { showRefusal } from '../ui/refusal';
import { Pace } from './pace';
import { line, problemLines, progressLine } from './wording';

const [CTRL_C, CTRL_D, ENTER] = ['\x03', '\x04', '\r'];

type Phase =
  | { name: 'starting'; typedAhead: string[] }
  | { name: 'running'; input: TerminalInput; client: DaemonClient; terminal: string }
  | { name: 'over' }
  | { name: 'closed' };

/** One of the daemon's terminals. It has a connection of its own, whose end ends its processes. */
export abstract class DaemonTerminal implements Pseudoterminal {
  private readonly written = new EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly closed = new EventEmitter<void>();
  readonly onDidClose = this.closed.event;
  private phase: Phase = { name: 'starting', typedAhead: [] };
  private connection = new AbortController();
  private size: TerminalSize = { columns: 80, rows: 24 };
  private session: Promise<void> = Promise.resolve();

  constructor(readonly project: Project) {}

  get isLive(): boolean {
    return this.phase.name === 'starting' || this.phase.name === 'running';
  }

  get isClosed(): boolean {
    return this.phase.name === 'closed';
  }

  open(dimensions: TerminalDimensions | undefined): void {
    if (dimensions !== undefined) this.setDimensions(dimensions);
    if (this.isClosed) this.closed.fire();
    else this.begin();
  }

  setDimensions({ columns, rows }: TerminalDimensions): void {
    if (columns < 1 || rows < 1) return;
    this.size = { columns, rows };
    if (this.phase.name === 'running') this.phase.input.resize(this.size);
  }

  handleInput(data: string): void {
    const { phase } = this;
    if (phase.name === 'running') void phase.input.write(data);
    else if (data === CTRL_C || data === CTRL_D) this.leave();
    else if (phase.name === 'starting') phase.typedAhead.push(data);
    else if (data === ENTER) this.tryAgain();
  }

  close(): void {
    const { phase } = this;
    this.phase = { name: 'closed' };
    if (phase.name === 'running') {
      // Hanging up would end it too, but nobody would hear which turn it became.
      phase.client
        .call('lazy/terminals/close', { terminal: phase.terminal })
        .catch(() => this.connection.abort());
    } else if (phase.name !== 'closed') {
      this.connection.abort();
    }
  }

  /** Closes the tab, and resolves when its processes have ended. */
  end(): Promise<void> {
    this.leave();
    return this.session;
  }

  /** Has the daemon open it. It is called again for another try. */
  protected abstract start(
    client: DaemonClient,
    size: TerminalSize,
    progress: ReportProgress,
  ): Promise<{ id: string }>;

  /** Tells the person what became of it, and says whether something that was due is missing. */
  protected abstract report(end: TerminalEnd): 'in_order' | 'unrecorded';

  private leave(): void {
    this.close();
    this.closed.fire();
  }

  private tryAgain(): void {
    if (this.phase.name !== 'over') return;
    this.phase = { name: 'starting', typedAhead: [] };
    this.begin();
  }

  /** Reopens it in this tab, once whoever is restarting the daemon has done so. */
  private resumeAfterRestart({ layout }: Location): void {
    const notice = line('step', 'The daemon is restarting. This resumes when it is back.');
    this.write(`${RESET_MODES}${notice}`);
    this.phase = { name: 'starting', typedAhead: [] };
    this.begin(awaitSuccessor(layout).then(() => this.project.connect()));
  }

  private begin(ready?: Promise<void>): void {
    const connection = (this.connection = new AbortController());
    this.session = this.run(connection.signal, ready)
      .then(
        (end) => this.finish(end),
        (error: unknown) => this.fail(problemOf(error)),
      )
      .finally(() => connection.abort());
  }

  private async run(signal: AbortSignal, ready?: Promise<void>): Promise<TerminalEnd> {
    await ready;
    const client = await this.project.ownClient(signal);
    const { size } = this;
    const { id: terminal } = await this.start(client, size, (event) =>
      this.write(progressLine(event)),
    );
    signal.throwIfAborted();
    const typedAhead = this.phase.name === 'starting' ? this.phase.typedAhead.join('') : '';
    const input = new TerminalInput(terminal, (method, params) => client.call(method, params));
    this.phase = { name: 'running', input, client, terminal };
    if (this.size !== size) input.resize(this.size);
    if (typedAhead !== '') void input.write(typedAhead);
    const ended = client.call('lazy/terminals/wait', { terminal });
    const [end] = await Promise.all([ended, this.show(client, terminal, signal)]);
    return end;
  }

  private async show(client: DaemonClient, terminal: string, signal: AbortSignal): Promise<void> {
    const { stream } = await client.call('lazy/terminals/attach', { terminal });
    const decoder = new StringDecoder('utf8');
    const pace = new Pace(() => commands.executeCommand('noop'));
    for await (const bytes of client.read(stream, signal)) {
      if (this.phase.name === 'closed') return;
      this.write(decoder.write(bytes));
      await pace.after(bytes.length);
    }
    this.write(decoder.end());
  }

  private finish(end: TerminalEnd): void {
    const isUnrecorded = this.report(end) === 'unrecorded';
    if (this.phase.name === 'closed') {
      if (isUnrecorded && end.problem) void showRefusal(this.project, Refusal.from(end.problem));
    } else if (end.problem?.code === DAEMON_RESTARTING && this.project.location) {
      this.resumeAfterRestart(this.project.location);
    } else if (end.problem !== null) {
      this.fail(end.problem);
    } else if (end.code === 0) {
      this.leave();
    } else {
      // VS Code would close the tab, and with it whatever explains the code.
      this.rest(line('problem', `[lazy] ended with exit code ${end.code}`));
    }
  }

  private fail(problem: Problem): void {
    if (this.phase.name === 'closed') return;
    const wasRefused = this.phase.name === 'starting';
    this.rest(problemLines(problem));
    if (!wasRefused) return;
    void showRefusal(this.project, Refusal.from(problem), { retry: () => this.tryAgain() });
  }

  private rest(why: string): void {
    const hasRun = this.phase.name === 'running';
    this.phase = { name: 'over' };
    const hint = `Enter ${hasRun ? 'opens a new one' : 'tries again'}. Ctrl+C closes this tab.`;
    this.write(`${hasRun ? RESET_MODES : ''}${why}${line('step', hint)}`);
  }

  private write(text: string): void {
    if (text !== '' && this.phase.name !== 'closed') this.written.fire(text);
  }
}
