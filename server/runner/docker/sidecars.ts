import type Docker from 'dockerode';
import type { ReportProgress } from '../../../shared/progress';
import { messageOf } from '../../../shared/refusal';
import type { SidecarStart } from '../runner';
import { removeContainer } from './container';
import type { Sidecar } from './sidecar-config';
import { describeExit, refuseToStart, sidecarFailed, startAndAwait } from './sidecar-readiness';

/** One that needs more restarts than this within the span is not going to recover. */
const MOST_RESTARTS = 3;
const RESTART_SPAN_MS = 10 * 60_000;

export interface SidecarsOptions {
  sidecars: readonly Sidecar[];
  create: (sidecar: Sidecar) => Promise<Docker.Container>;
  progress: ReportProgress;
  /** Called when a sidecar has died and cannot be brought back. `cause` names it. */
  onLost: (cause: string) => void;
}

/** One environment's sidecars, from their start to their removal. */
export class Sidecars {
  private readonly containers: Docker.Container[] = [];
  private readonly ending = new AbortController();
  private creating: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: SidecarsOptions) {}

  /** In the order of lazy.toml, so that one can count on those before it. */
  async start(request: SidecarStart): Promise<void> {
    const { sidecars, create, progress } = this.options;
    const signal = AbortSignal.any([request.signal, this.ending.signal]);
    for (const sidecar of sidecars) {
      signal.throwIfAborted();
      const message = `Starting the sidecar ${sidecar.name}, and waiting until it is ready`;
      progress({ kind: 'step', step: 'sidecar', message });
      const creating = create(sidecar).then(
        (container) => {
          this.containers.push(container);
          return container;
        },
        (error: unknown) => refuseToStart(sidecar, error),
      );
      this.creating = creating;
      const container = await creating;
      await startAndAwait(container, sidecar, { ...request, signal });
      void this.keepAlive(container, sidecar, { ...request, signal: this.ending.signal });
    }
  }

  /** Also cancels a start. Repeatable. */
  async remove(): Promise<void> {
    this.ending.abort(new Error('its container ended while the sidecars were starting'));
    await this.creating.catch(() => {
      // `start` reports this, and a container that was never made needs no removing.
    });
    await Promise.all(this.containers.map(removeContainer));
  }

  /** Restarts the same container, so that its data is still there. */
  private async keepAlive(
    container: Docker.Container,
    sidecar: Sidecar,
    request: SidecarStart,
  ): Promise<void> {
    const { signal, report } = request;
    let restarts: number[] = [];
    try {
      for (;;) {
        await container.wait();
        signal.throwIfAborted();
        const exit = describeExit((await container.inspect()).State);
        restarts = [...restarts.filter((at) => at > Date.now() - RESTART_SPAN_MS), Date.now()];
        if (restarts.length > MOST_RESTARTS) {
          const fault = `${exit}, after ${MOST_RESTARTS} restarts.`;
          throw await sidecarFailed(container, sidecar, fault, 'Correct it');
        }
        report(`The sidecar ${sidecar.name} ${exit}, and is being restarted`);
        await startAndAwait(container, sidecar, request);
      }
    } catch (error) {
      if (signal.aborted) return;
      // The name comes last too, since a long cause is cut from the front.
      this.options.onLost(`${messageOf(error)}\nlazy gave up on the sidecar ${sidecar.name}`);
    }
  }
}
