import { randomUUID } from 'node:crypto';
import type { Actor, Call } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import type { TerminalSize } from '../../../shared/link';
import type { Result } from '../../../shared/protocol/methods';
import type { TerminalEnd } from '../../../shared/protocol/terminals';
import { type Problem, Refusal } from '../../../shared/refusal';
import { DAEMON_RESTARTING, TERMINAL_KINDS, type TerminalKind } from '../../../shared/terminal';
import { daemonStopping } from '../../jobs/refusals';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { isoTime } from '../../tasks/summary';
import { ACCESS_ENDED, isSamePerson, mayUseTerminals, occupiedProblem } from './openers';
import type { Occupant, OpenParams, Program, ProgramOf } from './program';
import { type BuilderAbout, type TaskAbout, Terminal } from './terminal';
import { startProcess, type TerminalProcess } from './terminal-process';

const MOST_PER_TASK = 32;
const MOST_BUILDERS = 16;
const TITLES: Record<TerminalKind, string> = { shell: 'Shell', pair: 'Pair', chat: 'Chat' };
const DAEMON_STOPPED = {
  code: 'daemon_stopping',
  message: 'The daemon stopped, which closed this terminal.',
  remedy: { next: 'Open a new one. That starts the daemon again.' },
};
const BUILDER_STOPPED = {
  ...DAEMON_STOPPED,
  remedy: { next: 'Go on where you were.', command: 'lazy builder --resume' },
};
const BUILDER_RESTARTING = {
  ...BUILDER_STOPPED,
  code: DAEMON_RESTARTING,
  message: 'The daemon is restarting, which closed this terminal.',
};

/** Every terminal of the project. Each is known only to the person who opened it. */
export class Terminals {
  private readonly open = new Map<string, { task: TaskId; terminal: Terminal<TaskAbout> }>();
  private readonly builders = new Map<string, Terminal<BuilderAbout>>();
  private openingBuilders = 0;
  private readonly opening = new Set<{ task: TaskId; opener: Actor }>();
  private readonly openers = new Map<Terminal, Actor>();
  private readonly stopping = new AbortController();
  private readonly unsettled = new Set<Promise<unknown>>();
  private recovered: Promise<unknown> = Promise.resolve();
  private captured: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly programOf: ProgramOf,
  ) {
    store.onChange((changes) => {
      if (changes.some(({ area }) => area === 'team')) this.closeUncleared();
    });
  }

  /** A container that started before the last daemon's were removed would go with them. */
  openAfter(recovery: Promise<unknown>): void {
    this.recovered = recovery;
  }

  /** Reading what the last daemon's builders said takes containers, so only builders wait for it. */
  openBuildersAfter(capture: (stopping: AbortSignal) => Promise<void>): void {
    this.captured = this.recovered.then(() => {
      const { signal } = this.stopping;
      return signal.aborted ? undefined : this.track(capture(signal));
    });
  }

  async buildersRecovered(): Promise<void> {
    await this.captured;
  }

  async start(params: OpenParams, call: Call): Promise<Terminal<TaskAbout>> {
    await this.recovered;
    const task = findTask(this.store, params.task);
    const program = this.programOf(params.kind, call.actor);
    checkParams(params);
    const problem = program.whyNot(task) ?? this.whyOccupied(task, call.actor);
    if (problem !== null) throw Refusal.from(problem);
    this.makeRoom(task);

    const signal = AbortSignal.any([call.signal, this.stopping.signal]);
    signal.throwIfAborted();
    const opening = { task: task.id, opener: call.actor };
    this.opening.add(opening);
    const launched = this.launch(task, program, params, { ...call, signal });
    return this.track(launched.finally(() => this.opening.delete(opening)));
  }

  async startBuilder(
    size: TerminalSize,
    call: Call,
    prepare: (call: Call) => Promise<Occupant>,
  ): Promise<Terminal<BuilderAbout>> {
    await this.captured;
    const running = [...this.builders.values()].filter(({ view }) => view.end === null);
    if (running.length + this.openingBuilders >= MOST_BUILDERS) {
      const message = `${MOST_BUILDERS} builders are open, which is the limit.`;
      throw new Refusal('too_many_terminals', message, { next: 'Leave one first.' });
    }
    const signal = AbortSignal.any([call.signal, this.stopping.signal]);
    signal.throwIfAborted();
    this.openingBuilders++;
    const launch = async (): Promise<Terminal<BuilderAbout>> => {
      const about = {
        id: randomUUID(),
        task: null,
        kind: 'builder',
        lifetime: 'connection',
      } as const;
      const occupant = await prepare({ ...call, signal });
      const process = await startOrLeave(occupant, size);
      const terminal = new Terminal({
        about,
        wiring: 'screen',
        process,
        occupant,
        onUnwatched: () => undefined,
      });
      this.builders.set(about.id, terminal);
      this.openers.set(terminal, call.actor);
      this.closeUncleared();
      void this.track(terminal.ended);
      return this.unlessUnwanted(terminal, signal);
    };
    return this.track(launch().finally(() => this.openingBuilders--));
  }

  list(name: string, actor: Actor): Result<'lazy/terminals/list'> {
    const task = findTask(this.store, name);
    const refusals: Result<'lazy/terminals/list'>['refusals'] = {};
    const occupied = this.whyOccupied(task, actor);
    for (const kind of TERMINAL_KINDS)
      refusals[kind] = this.programOf(kind, actor).whyNot(task) ?? occupied ?? undefined;
    const own = this.of(task.id).filter((terminal) => this.isOpenedBy(terminal, actor));
    return { terminals: own.map(({ view }) => view), refusals };
  }

  get(id: string, actor: Actor): Terminal {
    const found = this.open.get(id)?.terminal ?? this.builders.get(id);
    if (found !== undefined && this.isOpenedBy(found, actor)) return found;
    throw new Refusal(
      'terminal_gone',
      'That terminal has been closed, or its daemon has stopped.',
      {
        next: 'Open a new one.',
      },
    );
  }

  async close(terminal: Terminal, cause: Problem | null = null): Promise<TerminalEnd> {
    const end = await terminal.close(cause);
    const task = this.open.get(terminal.view.id)?.task;
    this.open.delete(terminal.view.id);
    this.builders.delete(terminal.view.id);
    this.openers.delete(terminal);
    if (task !== undefined) this.announce(task);
    return end;
  }

  /** Those that are opening, or whose command runs. */
  get running(): number {
    return this.unsettled.size;
  }

  countLive(): { builders: number; terminals: number } {
    const isLive = ({ view }: Terminal): boolean => view.end === null;
    const ofTasks = [...this.open.values()].filter(({ terminal }) => isLive(terminal));
    return {
      builders: [...this.builders.values()].filter(isLive).length + this.openingBuilders,
      terminals: ofTasks.length + this.opening.size,
    };
  }

  /** For a shutdown. Resolves when every pairing and chat has been recorded. */
  async closeAll(intent: 'stop' | 'restart' = 'stop'): Promise<void> {
    this.stopping.abort(daemonStopping());
    for (const { terminal } of this.open.values()) {
      // A pairing or a chat ends as a turn, and that is what its person is told.
      void terminal.close(terminal.view.kind === 'shell' ? DAEMON_STOPPED : null);
    }
    const cause = intent === 'restart' ? BUILDER_RESTARTING : BUILDER_STOPPED;
    for (const terminal of this.builders.values()) void terminal.close(cause);
    while (this.unsettled.size > 0) await Promise.allSettled(this.unsettled);
  }

  private async launch(
    task: Task,
    program: Program,
    params: OpenParams,
    call: Call,
  ): Promise<Terminal<TaskAbout>> {
    const occupant = await program.prepare(task, params, call);
    const process = await startOrLeave(occupant, params.size);
    const { kind, lifetime, place = null, title = this.freeTitle(task, kind, call.actor) } = params;
    const id = randomUUID();
    const terminal: Terminal<TaskAbout> = new Terminal({
      about: { id, task: task.code, kind, title, place, lifetime, createdAt: isoTime(Date.now()) },
      wiring: params.size === undefined ? 'pipes' : 'screen',
      ...{ process, occupant },
      onUnwatched: () => void this.close(terminal),
    });
    this.open.set(id, { task: task.id, terminal });
    this.openers.set(terminal, call.actor);
    this.announce(task.id);
    void this.track(terminal.ended).then(() => this.announce(task.id));
    return this.unlessUnwanted(terminal, call.signal);
  }

  private async unlessUnwanted<T extends Terminal>(terminal: T, signal: AbortSignal): Promise<T> {
    // Nobody will learn its id.
    if (signal.aborted) await this.close(terminal);
    signal.throwIfAborted();
    return terminal;
  }

  private isOpenedBy(terminal: Terminal, actor: Actor): boolean {
    const opener = this.openers.get(terminal);
    return opener !== undefined && isSamePerson(opener, actor);
  }

  /** One person at a time works in a task. */
  private whyOccupied({ id, code }: Task, actor: Actor): Problem | null {
    const running = this.of(id).filter(({ view }) => view.end === null);
    const other = [
      ...running.flatMap((terminal) => this.openers.get(terminal) ?? []),
      ...[...this.opening].flatMap(({ task, opener }) => (task === id ? opener : [])),
    ].find((opener) => !isSamePerson(opener, actor));
    return other === undefined ? null : occupiedProblem(code, other);
  }

  private closeUncleared(): void {
    for (const [terminal, { member }] of this.openers) {
      if (member === undefined || mayUseTerminals(this.store, member)) continue;
      void this.close(terminal, ACCESS_ENDED);
    }
  }

  /** Terminals that have ended give way to a new one. */
  private makeRoom({ id, code }: Task): void {
    const own = this.of(id);
    const opening = [...this.opening].filter(({ task }) => task === id);
    if (own.length + opening.length < MOST_PER_TASK) return;
    const ended = own.find(({ view }) => view.end !== null);
    if (ended !== undefined) return void this.close(ended);
    throw new Refusal(
      'too_many_terminals',
      `${code} has ${MOST_PER_TASK} terminals, which is the limit.`,
      {
        next: 'Close one first.',
      },
    );
  }

  private freeTitle({ id }: Task, kind: TerminalKind, actor: Actor): string {
    const own = this.of(id).filter((terminal) => this.isOpenedBy(terminal, actor));
    const taken = new Set(own.map(({ view }) => view.title));
    let title = TITLES[kind];
    for (let number = 2; taken.has(title); number++) title = `${TITLES[kind]} ${number}`;
    return title;
  }

  private of(task: TaskId): Terminal<TaskAbout>[] {
    return [...this.open.values()].flatMap((entry) => (entry.task === task ? entry.terminal : []));
  }

  private announce(task: TaskId): void {
    if (!this.stopping.signal.aborted) this.store.announce({ area: 'terminal', task });
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => this.unsettled.delete(tracked));
    this.unsettled.add(tracked);
    return tracked;
  }
}

function startOrLeave(
  occupant: Occupant,
  size: TerminalSize | undefined,
): Promise<TerminalProcess> {
  return startProcess(occupant, size).catch(async (error: unknown) => {
    await occupant.leave(null);
    throw error;
  });
}

function checkParams({ kind, command, run, size, effort }: OpenParams): void {
  const given = [command, run].filter((param) => param !== undefined).length;
  const rule =
    kind === 'shell'
      ? (given > 1 && 'A shell takes command or run, not both.') ||
        (effort !== undefined && 'A shell takes no effort.')
      : (given > 0 && `A ${kind} terminal takes neither command nor run.`) ||
        (size === undefined && `A ${kind} terminal needs a size.`);
  if (rule !== false) throw new Refusal('invalid_params', rule, { next: 'Correct the request.' });
}
