import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  OutputName,
  SpawnParams,
  SpawnResult,
  StageParams,
  StageResult,
  SupervisedExit,
  SupervisorSettings,
} from '../../shared/link';
import { messageOf } from '../../shared/refusal';
import { feedInput } from './conduit';
import { Family, sendSignal } from './family';
import type { LinkClient } from './link-client';
import { countOutOfMemoryKills } from './oom-counter';
import { forwardOutput } from './output';
import { Pipes } from './pipes';
import { MARK_DESCRIPTOR, MARK_VARIABLE, ProcessTable } from './process-table';
import type { Scratch } from './scratch';
import { terminalScript } from './terminal-script';

const KILL_GRACE_MS = 2000;
const GROUP_POLL_MS = 20;
const GROUP_POLLS = 10;
/** How a shell reports that its child got SIGKILL. */
const KILLED_EXIT_CODE = 137;

interface Supervised {
  child: ChildProcess;
  wasKilled: boolean;
  exit: Promise<SupervisedExit>;
}

/** The processes that the daemon has asked for. */
export class Processes {
  private readonly running = new Map<number, Supervised>();
  private readonly staged = new Map<number, { script: string; sessionFile: string }>();
  private readonly table = new ProcessTable(process.pid);
  private readonly pipes: Pipes;
  /** True as a container's main process, where every other process is the environment's. */
  private readonly ownsEveryProcess: boolean;
  private frozen: Family | null = null;
  private isOpen = true;
  private starts = 0;
  /** What `starts` was when nothing was found alive. Only a new start can change that. */
  private emptyAt: number | null = null;

  constructor(
    private readonly link: LinkClient,
    private readonly scratch: Scratch,
    private readonly settings: SupervisorSettings,
    private readonly variables: NodeJS.ProcessEnv,
  ) {
    this.pipes = new Pipes(scratch.path);
    this.ownsEveryProcess = settings.isolation === 'container' && process.ppid <= 1;
  }

  async spawn(params: SpawnParams): Promise<SpawnResult> {
    try {
      this.lay(params.files);
      await this.start(params);
      return { kind: 'started' };
    } catch (error) {
      const kind = isUnusableProgram(error) ? 'program_not_found' : 'failed';
      return { kind, detail: messageOf(error).slice(0, 1000) };
    }
  }

  stage({ process: id, command, env, files, size }: StageParams): StageResult {
    try {
      const script = join(this.scratch.path, `terminal-${id}.sh`);
      const sessionFile = join(this.scratch.path, `terminal-${id}.session`);
      const { worktree } = this.settings.paths;
      const variables = this.variablesFor(id, env);
      const text = terminalScript({ command, variables, worktree, size, sessionFile });
      this.lay({ ...files, [script]: text, [sessionFile]: '' });
      this.staged.set(id, { script, sessionFile });
      return { kind: 'staged', script };
    } catch (error) {
      return { kind: 'failed', detail: messageOf(error).slice(0, 1000) };
    }
  }

  async wait(id: number): Promise<SupervisedExit> {
    const supervised = this.running.get(id);
    if (supervised === undefined) throw new Error(`there is no process ${id}`);
    const exit = await supervised.exit;
    this.running.delete(id);
    return exit;
  }

  /** Also works after the process has exited, on the descendants that outlived it. */
  async kill(id: number): Promise<void> {
    const supervised = this.running.get(id);
    if (supervised) supervised.wasKilled = true;
    const isAlive = supervised?.child.exitCode === null && supervised.child.signalCode === null;
    const group = isAlive ? supervised.child.pid : undefined;
    const session = this.takeSession(id);
    const family = new Family(this.table, { mark: this.scratch.markOf(id), group, session });
    // An interactive shell ignores SIGTERM.
    if (session !== undefined) family.hangUp();
    await family.end(KILL_GRACE_MS);
  }

  /** The supervisor itself runs on, so connections to its loopback services stay open. */
  async freeze(): Promise<void> {
    const { starts } = this;
    // Looking takes longer the more processes the machine has. A container can get one from outside.
    if (this.emptyAt === starts && !this.ownsEveryProcess) return;
    const mark = this.ownsEveryProcess ? null : this.scratch.markOfAll;
    this.frozen ??= new Family(this.table, { mark, parent: process.pid });
    if ((await this.frozen.stop()) === 0) this.emptyAt = starts;
  }

  thaw(): undefined {
    this.frozen?.resume();
    this.frozen = null;
  }

  refuseMore(): void {
    this.isOpen = false;
  }

  private lay(files: Record<string, string>): void {
    const { worktree } = this.settings.paths;
    if (!existsSync(worktree)) throw new Error(`the worktree ${worktree} is missing`);
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true });
      // An earlier turn may have left a link, a pipe or a folder in its place.
      rmSync(path, { force: true, recursive: true });
      writeFileSync(path, content, { mode: 0o600 });
    }
  }

  private variablesFor(id: number, env: Record<string, string>): NodeJS.ProcessEnv {
    const variables = { ...this.variables, ...env };
    const PATH = `${this.scratch.bin}:${variables.PATH ?? ''}`;
    return { ...variables, PATH, [MARK_VARIABLE]: this.scratch.markOf(id) };
  }

  private takeSession(id: number): number | undefined {
    const files = this.staged.get(id);
    this.staged.delete(id);
    if (files === undefined) return undefined;
    // It holds the variables, and is still there if the terminal never started.
    rmSync(files.script, { force: true });
    if (!existsSync(files.sessionFile)) return undefined;
    const session = Number.parseInt(readFileSync(files.sessionFile, 'utf8'), 10);
    rmSync(files.sessionFile);
    return session > 1 ? session : undefined;
  }

  private async start({ process: id, command, env, stdin }: SpawnParams): Promise<void> {
    const [program = '', ...args] = command;
    const mark = this.scratch.markOf(id);
    const stdout = await this.pipes.take();
    const stderr = await this.pipes.take();
    const feed = typeof stdin === 'string' ? null : await this.pipes.takeForInput();
    const descriptors = [stdout?.writer, stderr?.writer, feed?.reader].flatMap((fd) => fd ?? []);
    try {
      if (!this.isOpen) throw new Error('the environment is ending');
      const file =
        typeof stdin === 'string' ? this.scratch.openUnlinked(`stdin-${id}`, stdin) : null;
      if (file !== null) descriptors.push(file);
      const input = file ?? feed?.reader ?? 'pipe';
      const marker = this.scratch.openUnlinked(mark, '');
      descriptors.push(marker);
      const stdio: StdioOptions = [input, stdout?.writer ?? 'pipe', stderr?.writer ?? 'pipe'];
      while (stdio.length < MARK_DESCRIPTOR) stdio.push('ignore');
      stdio.push(marker);

      const killsBefore = this.outOfMemoryKills();
      this.starts += 1;
      const child = spawn(program, args, {
        cwd: this.settings.paths.worktree,
        env: this.variablesFor(id, env),
        detached: true,
        stdio,
      });
      await once(child, 'spawn');
      const finishers = [
        this.forward(id, 'stdout', stdout?.reader ?? child.stdout),
        this.forward(id, 'stderr', stderr?.reader ?? child.stderr),
      ];
      const writer = feed?.writer ?? child.stdin;
      if (typeof stdin !== 'string' && writer !== null)
        child.once('exit', feedInput(this.link, stdin.conduit, writer));
      const supervised: Supervised = {
        child,
        wasKilled: false,
        exit: once(child, 'exit').then(async () => {
          const ranOut = !supervised.wasKilled && this.outOfMemoryKills() > killsBefore;
          if (child.pid !== undefined) await endGroup(this.table, child.pid);
          await Promise.all(finishers.map((finish) => finish()));
          return exitOf(child, { ranOut });
        }),
      };
      this.running.set(id, supervised);
    } catch (error) {
      stdout?.reader.destroy();
      stderr?.reader.destroy();
      feed?.writer.destroy();
      throw error;
    } finally {
      for (const descriptor of descriptors) closeSync(descriptor);
    }
  }

  private forward(id: number, name: OutputName, source: Readable | null): () => Promise<void> {
    if (source === null) throw new Error(`the process has no ${name}`);
    return forwardOutput(source, this.link.open(`/output/${id}/${name}`).resume());
  }

  /** On the host the counter is shared with programs that are not the environment's. */
  private outOfMemoryKills(): number {
    return this.settings.isolation === 'container' ? (countOutOfMemoryKills() ?? 0) : 0;
  }
}

/** Ends what is left in a group, after a moment for a `tee` to finish or a `setsid` to leave. */
async function endGroup(table: ProcessTable, group: number): Promise<void> {
  const isInhabited = (): boolean =>
    sendSignal(-group, 0) && table.list().some((row) => row.group === group);
  for (const signal of ['SIGTERM', 'SIGKILL', 0] as const) {
    for (let poll = 0; poll < GROUP_POLLS; poll++) {
      if (!isInhabited()) return;
      await sleep(GROUP_POLL_MS);
    }
    sendSignal(-group, signal);
  }
}

function exitOf(child: ChildProcess, { ranOut }: { ranOut: boolean }): SupervisedExit {
  const { exitCode, signalCode } = child;
  if (ranOut && (signalCode === 'SIGKILL' || exitCode === KILLED_EXIT_CODE)) {
    return { kind: 'out_of_memory' };
  }
  if (exitCode !== null) return { kind: 'exited', code: exitCode };
  return { kind: 'signalled', signal: signalCode ?? 'SIGKILL' };
}

function isUnusableProgram(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { syscall = '', code = '' } = error as NodeJS.ErrnoException;
  return syscall.startsWith('spawn') && ['ENOENT', 'EACCES', 'ENOTDIR', 'ENOEXEC'].includes(code);
}
