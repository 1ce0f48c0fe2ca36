import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskId } from '../../../shared/ids';
import type { Environment } from '../../runner/environment';
import type { Store } from '../../store/store';
import { declaredServices } from './declared';
import { dialMachine, type ReachCollaborators } from './reach';

/** A container is not trusted to wait before it answers, and each answer reaches every client. */
const LEAST_GAP_MS = 250;

/** Which declared ports listen. A supervisor does the watching, so without one nothing runs. */
export class Liveness {
  private readonly watches = new Map<TaskId, { environment: Environment; ports: number[] }>();

  constructor(private readonly collaborators: ReachCollaborators & { store: Store }) {}

  async listening(task: TaskId): Promise<number[]> {
    const { configFile, environments } = this.collaborators;
    // The declarations may have changed since the watch began.
    this.watch(task);
    const ports = this.declaredPorts();
    if (configFile.read().config.runner.type === 'host') return listeningOnMachine(ports);
    if (ports.length === 0) return [];
    return (await environments.running(task)?.listening(ports, 'anyone')) ?? [];
  }

  async isServing(environment: Environment): Promise<boolean> {
    const ports = this.declaredPorts();
    if (environment.isolation !== 'container' || ports.length === 0) return false;
    return (await environment.listening(ports, 'environment')).length > 0;
  }

  /** For when a task's environment has come or gone. */
  noticeEnvironment(task: TaskId): void {
    this.watch(task);
    this.announce(task);
  }

  private watch(task: TaskId): void {
    const environment = this.collaborators.environments.running(task);
    if (environment === null) return void this.watches.delete(task);
    const ports = this.declaredPorts();
    const earlier = this.watches.get(task);
    const watched = earlier?.environment === environment ? earlier.ports : [];
    if (watched.join() === ports.join()) return;

    const watch = { environment, ports };
    this.watches.set(task, watch);
    const follow = async (): Promise<void> => {
      let known: number[] | null = [];
      while (this.watches.get(task) === watch) {
        known = await environment.listeningChange(ports, known);
        if (known === null || ports.length === 0) return;
        this.announce(task);
        await sleep(LEAST_GAP_MS);
      }
    };
    void follow();
  }

  private declaredPorts(): number[] {
    return declaredServices(this.collaborators.configFile).map(({ port }) => port);
  }

  private announce(task: TaskId): void {
    this.collaborators.store.announce({ area: 'service', task });
  }
}

async function listeningOnMachine(ports: number[]): Promise<number[]> {
  const found = await Promise.all(
    ports.map(async (port) => ((await dialMachine(port))?.destroy() === undefined ? [] : [port])),
  );
  return found.flat();
}
