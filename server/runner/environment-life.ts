import type { OwnerId } from '../../shared/owner';
import { Masker } from '../../shared/masker';
import { messageOf, Refusal } from '../../shared/refusal';
import { unlessAborted } from '../../shared/unless-aborted';
import type { Variables } from '../home/pick-environment';
import type { Environment, SpawnRequest } from './environment';
import { environmentLost, startFailed, startRanOutOfMemory } from './link/refusals';
import { SupervisorClient, type SupervisorOptions } from './link/supervisor-client';
import type { Launched, LaunchSpec, PreparedRunner } from './runner';

export interface LifeOptions extends SupervisorOptions {
  runner: PreparedRunner;
  spec: () => Promise<LaunchSpec>;
  startTimeoutMs: number;
  /** Runs `work` when none of the task's pauses is under way, and keeps the next one waiting. */
  betweenPauses: <T>(work: () => Promise<T>) => Promise<T>;
  whilePaused: Environment['whilePaused'];
  variablesOf?: (task: OwnerId) => Variables;
  maskerOf?: (task: OwnerId) => Masker;
  /** Called when the link closes, for whatever reason. */
  onLost: () => void;
}

/** One environment, from the wish for it to its removal. It can be ended at any point. */
export class EnvironmentLife {
  readonly ready: Promise<Environment>;

  private readonly cancel = new AbortController();
  private readonly deadline = new AbortController();
  private launching: Promise<unknown> = Promise.resolve();
  private launched: Launched | null = null;
  private client: SupervisorClient | null = null;
  private isStarted = false;

  constructor(private readonly options: LifeOptions) {
    this.ready = this.start();
  }

  get isLost(): boolean {
    return this.client !== null && this.client.closeReason !== null;
  }

  /** Resolves to the function that undoes it. One that is still starting has nothing to pause. */
  pause(): Promise<() => Promise<void>> {
    if (this.isStarted && this.client !== null) return this.client.pause();
    return Promise.resolve(() => Promise.resolve());
  }

  /** Resolves when nothing is left. After a failure it can be called again. */
  async end(): Promise<void> {
    this.cancel.abort(environmentLost('lazy stopped it while it was starting'));
    await this.launching.catch(() => {
      // `ready` reports why a launch failed, and a failed launch leaves nothing to remove.
    });
    await this.client?.destroy();
  }

  private async start(): Promise<Environment> {
    const { signal } = this.cancel;
    const spec = await unlessAborted(this.options.spec(), signal);
    signal.throwIfAborted();
    const seconds = this.options.startTimeoutMs / 1000;
    const timer = setTimeout(() => {
      this.deadline.abort(new Error(`it was not ready after ${seconds} seconds`));
    }, this.options.startTimeoutMs);
    try {
      const launching = unlessAborted(this.launch(spec), this.deadline.signal);
      this.launching = launching;
      const { launched, client } = await launching;
      signal.throwIfAborted();
      const { port, scratch } = await unlessAborted(client.configure(), this.deadline.signal);
      clearTimeout(timer);
      await this.startSidecars(launched, client);
      signal.throwIfAborted();
      this.isStarted = true;
      const { betweenPauses } = this.options;
      return {
        id: client.id,
        isolation: launched.isolation,
        isRoot: launched.isRoot,
        paths: { ...launched.paths, scratch },
        urls: { model: `http://127.0.0.1:${port}/model`, mcp: `http://127.0.0.1:${port}/mcp` },
        masker: () => this.options.maskerOf?.(this.options.task) ?? Masker.NONE,
        spawn: (request) => betweenPauses(() => client.spawn(this.withVariables(request))),
        openTerminal: async (request) => {
          const opened = await betweenPauses(() =>
            client.openTerminal(this.withVariables(request)),
          );
          // An engine refuses to resize in a paused container.
          return { ...opened, resize: (size) => betweenPauses(() => opened.resize(size)) };
        },
        connect: (to) => client.connect(to),
        listening: (ports, holder) => client.listening(ports, holder),
        listeningChange: (ports, known) => client.listeningChange(ports, known),
        whilePaused: this.options.whilePaused,
      };
    } catch (error) {
      throw await this.explainFailure(error);
    } finally {
      clearTimeout(timer);
    }
  }

  private async startSidecars(launched: Launched, client: SupervisorClient): Promise<void> {
    if (launched.startSidecars === undefined) return;
    const { log, task } = this.options;
    const lost = new AbortController();
    void client.lost.then(() => lost.abort(new Error('it ended while its sidecars were starting')));
    await launched.startSidecars({
      signal: AbortSignal.any([this.cancel.signal, lost.signal]),
      async accepts(port) {
        const connection = await client.connect(port);
        connection?.destroy();
        return connection !== null;
      },
      report: (message) => log.info(`${message}, in the environment of ${task}`),
    });
    if (client.closeReason !== null) throw new Error(client.closeReason);
  }

  private withVariables<Request extends SpawnRequest>(request: Request): Request {
    return {
      ...request,
      env: { ...this.options.variablesOf?.(this.options.task), ...request.env },
    };
  }

  private async launch(
    spec: LaunchSpec,
  ): Promise<{ launched: Launched; client: SupervisorClient }> {
    const launched = await this.options.runner.launch(spec);
    const client = new SupervisorClient(launched, this.options);
    this.launched = launched;
    this.client = client;
    void client.lost.then(() => {
      // Until then `ready` rejects instead, with the cause.
      if (this.isStarted) this.options.onLost();
    });
    // Nobody is waiting any more for a launch that comes back this late.
    if (this.deadline.signal.aborted) await this.removeFailed();
    return { launched, client };
  }

  private async explainFailure(error: unknown): Promise<unknown> {
    const wasCancelled = this.cancel.signal.aborted;
    const cause = this.client?.closeReason ?? messageOf(error);
    // First, so that all of the supervisor's stderr has arrived.
    await this.removeFailed();
    if (wasCancelled) return this.cancel.signal.reason;
    if (error instanceof Refusal) return error;
    if ((await this.client?.lost)?.kind === 'out_of_memory') return startRanOutOfMemory();
    return startFailed(cause, this.launched);
  }

  private async removeFailed(): Promise<void> {
    await this.client?.destroy().catch((error: unknown) => {
      this.options.log.error(`Could not remove the environment of ${this.options.task}`, error);
    });
  }
}
