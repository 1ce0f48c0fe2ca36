import { randomUUID } from 'node:crypto';
import type { Duplex, Readable } from 'node:stream';
import type { OwnerId } from '../../../shared/owner';
import type { PortHolder, SupervisorReady } from '../../../shared/link';
import { messageOf } from '../../../shared/refusal';
import type {
  ProcessExit,
  RemoteProcess,
  RemoteTerminal,
  SpawnRequest,
  TerminalRequest,
} from '../environment';
import type { Launched, NetworkMode } from '../runner';
import { Conduits } from './conduits';
import type { Params, Result } from './control';
import { Link } from './link';
import { Outputs } from './outputs';
import { environmentLost, pauseFailed, printable, spawnRefused } from './refusals';
import { routeRequest, type LinkServices } from './routes';

export interface SupervisorOptions extends LinkServices {
  task: OwnerId;
  network: NetworkMode;
  heartbeatMs: number;
}

/** Drives one launched supervisor, and destroys its environment when the link closes. */
export class SupervisorClient {
  readonly id = randomUUID();
  /** Resolves when the link has closed, to what that means for the processes that were running. */
  readonly lost: Promise<ProcessExit>;

  private readonly link: Link;
  private readonly outputs = new Outputs();
  private readonly conduits = new Conduits();
  private readonly terminals = new Set<Duplex>();
  private processes = 0;
  private wasEndedOnPurpose = false;
  private destroying: Promise<void> | null = null;

  constructor(
    private readonly launched: Launched,
    private readonly options: SupervisorOptions,
  ) {
    const { task, network, heartbeatMs } = options;
    const { outputs, conduits } = this;
    const registries = (launched.company?.registries ?? []).map(({ name }) => name);
    const owner = { environment: this.id, task, network, registries, outputs, conduits };
    this.link = new Link({
      stream: launched.stream,
      heartbeatMs,
      onRequest: (request, response) => routeRequest(options, owner, request, response),
    });
    this.lost = this.link.closed.then((reason) => this.explainLoss(reason));
  }

  /** Null while the link is open. */
  get closeReason(): string | null {
    return this.link.closeReason;
  }

  configure(): Promise<SupervisorReady> {
    const { isolation, paths, variables, company } = this.launched;
    const { network, heartbeatMs } = this.options;
    const offerProxy = network === 'proxied';
    const settings = { isolation, paths, variables, offerProxy, heartbeatMs, company };
    return this.link.ask('configure', settings);
  }

  async spawn({ command, env = {}, stdin = '', files = {} }: SpawnRequest): Promise<RemoteProcess> {
    const input = typeof stdin === 'string' ? stdin : this.carry(stdin);
    const process = ++this.processes;
    const stdout = this.outputs.expect(process, 'stdout');
    const stderr = this.outputs.expect(process, 'stderr');
    const result = await this.ask('spawn', { process, command, env, stdin: input, files });
    if (result.kind !== 'started') {
      this.outputs.forget(process);
      if (typeof input !== 'string') this.conduits.forget(input.conduit);
      throw spawnRefused(command[0] ?? '', result, this.launched.isolation);
    }

    const exited = this.link
      .askPatiently('wait', { process })
      .catch((error: unknown) => this.giveUp(error));
    return { stdout, stderr, exited, kill: () => this.kill(process) };
  }

  /** The runner supplies the terminal, and the supervisor everything else that a process has. */
  async openTerminal({
    command,
    env = {},
    files = {},
    size,
  }: TerminalRequest): Promise<RemoteTerminal> {
    const { startOnTerminal, isolation } = this.launched;
    if (startOnTerminal === undefined) throw new Error('This runner has no terminals.');
    const process = ++this.processes;
    const staged = await this.ask('stage', { process, command, env, files, size });
    if (staged.kind !== 'staged') throw spawnRefused(command[0] ?? '', staged, isolation);
    const { stream, resize, exitCode } = await startOnTerminal(['sh', staged.script]).catch(
      async (error: unknown) => {
        await this.kill(process);
        throw error;
      },
    );
    const exited = exitCode.then(async (code): Promise<ProcessExit> => {
      await this.kill(process);
      if (this.closeReason !== null) return this.lost;
      return code === null ? { kind: 'signalled', signal: 'SIGHUP' } : { kind: 'exited', code };
    });
    this.terminals.add(stream.once('close', () => this.terminals.delete(stream)));
    return {
      stream,
      resize,
      exited,
      async kill() {
        stream.destroy();
        await exited;
      },
    };
  }

  async connect(port: number): Promise<Duplex | null> {
    const { id: conduit, stream } = this.conduits.expect();
    const { isConnected } = await this.link.askPatiently('connect', { conduit, port }).catch(() => {
      this.conduits.forget(conduit);
      throw environmentLost(this.closeReason ?? 'it could not open a connection');
    });
    if (!isConnected) this.conduits.forget(conduit);
    return isConnected ? stream : null;
  }

  async listening(ports: number[], holder: PortHolder): Promise<number[]> {
    // In an environment that is lost, nothing listens.
    const answer = await this.link.askPatiently('listening', { ports, holder }).catch(() => null);
    return answer?.ports ?? [];
  }

  async listeningChange(ports: number[], known: number[]): Promise<number[] | null> {
    // Whoever asks hears of the loss as null.
    const answer = await this.link
      .askPatiently('listeningChange', { ports, known })
      .catch(() => null);
    return answer?.ports ?? null;
  }

  /** Resolves once nothing in the environment can run, to the function that undoes it. */
  async pause(): Promise<() => Promise<void>> {
    const unpause = (): Promise<void> => this.launched.unpause();
    const thaw = (): Promise<unknown> => this.link.ask('thaw', {});
    let undo: () => Promise<unknown> = unpause;
    try {
      this.link.isPeerPaused = true;
      if ((await this.launched.pause()) === 'unsupported') {
        this.link.isPeerPaused = false;
        undo = thaw;
        await this.link.ask('freeze', {});
      }
      return () => this.resume(undo);
    } catch (error) {
      await undo().catch(() => {
        // The pause most likely never took effect; the heartbeat below finds out.
      });
      await this.resume(() => this.link.ask('heartbeat', {}));
      if (this.closeReason === null) throw pauseFailed(messageOf(error));
      // It could not be paused because it had died, and that protects the worktree just as well.
      await this.destroy();
      return () => Promise.resolve();
    }
  }

  /** Ends everything in the environment. After a failure it can be called again. */
  async destroy(): Promise<void> {
    if (this.closeReason === null) this.wasEndedOnPurpose = true;
    this.link.close('lazy stopped it');
    await this.lost;
    await (this.destroying ??= this.launched.destroy().catch((error: unknown) => {
      this.destroying = null;
      throw error;
    }));
  }

  private async ask<Method extends 'spawn' | 'stage'>(
    method: Method,
    params: Params<Method>,
  ): Promise<Result<Method>> {
    return this.link.ask(method, params).catch((error: unknown) => {
      this.link.close(messageOf(error));
      throw environmentLost(this.closeReason ?? '');
    });
  }

  private async kill(process: number): Promise<void> {
    await this.link.ask('kill', { process }).catch((error: unknown) => this.giveUp(error));
  }

  private carry(input: Readable): { conduit: number } {
    const { id, stream } = this.conduits.expect();
    input.pipe(stream.resume());
    // Input that the process will not read must not hold up whoever writes it.
    stream.once('close', () => input.unpipe(stream).resume());
    return { conduit: id };
  }

  /** An environment that cannot be resumed is of no use, and its turn would hang. */
  private async resume(undo: () => Promise<unknown>): Promise<void> {
    this.link.isPeerPaused = false;
    if (this.closeReason !== null) return;
    await undo().catch((error: unknown) => {
      this.link.close(`it could not be resumed after a pause: ${messageOf(error)}`);
    });
  }

  /** When the supervisor cannot say what became of a process, the whole environment goes. */
  private async giveUp(cause: unknown): Promise<ProcessExit> {
    this.link.close(messageOf(cause));
    await this.destroy().catch((error: unknown) => {
      this.options.log.error(`Could not remove the environment of ${this.options.task}`, error);
    });
    return this.lost;
  }

  private async explainLoss(reason: string): Promise<ProcessExit> {
    this.outputs.close();
    this.conduits.close();
    // The engine would keep a container whose output nobody reads.
    for (const stream of this.terminals) stream.destroy();
    if (this.wasEndedOnPurpose) return { kind: 'environment_lost', detail: reason };
    const { log, task } = this.options;
    const ranOut = await this.launched.ranOutOfMemory().catch((error: unknown) => {
      log.error(`Could not tell whether the environment of ${task} ran out of memory`, error);
      return false;
    });
    const detail = printable(`${reason}\n${printable(this.launched.diagnostics()).slice(-1000)}`);
    log.info(`Lost the environment of ${task}: ${detail.replaceAll('\n', ' | ')}`);
    return ranOut ? { kind: 'out_of_memory' } : { kind: 'environment_lost', detail };
  }
}
