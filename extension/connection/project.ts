import { basename } from 'node:path';
import { type Disposable, EventEmitter } from 'vscode';
import type { ReportProgress } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { type Problem, problemOf } from '../../shared/refusal';
import type { Change } from '../../shared/wire';
import { connectToDaemon } from '../../server/client/connect';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { Project as Location } from '../../server/client/project';

export type ConnectionState =
  { kind: 'connecting' } | { kind: 'connected' } | { kind: 'down'; problem: Problem };

/** `all` comes with each new connection: read everything again. */
export type Changes = readonly Change[] | 'all';

export function touches(
  changes: Changes,
  areas: readonly Change['area'][],
  taskId?: string,
): boolean {
  return (
    changes === 'all' ||
    changes.some(
      ({ area, task }) =>
        areas.includes(area) && (taskId === undefined || task === null || task === taskId),
    )
  );
}

/** One repository's daemon. Every failure is a `Refusal`. */
export class Project implements Disposable {
  readonly root: string;
  readonly name: string;
  state: ConnectionState = { kind: 'connecting' };
  /** The open tasks, oldest first. They are current when `onDidChange` fires. */
  tasks: readonly TaskSummary[] = [];
  private readonly changed = new EventEmitter<Changes>();
  /** Also fires, with no changes, when `state` has changed. */
  readonly onDidChange = this.changed.event;
  private connection: Promise<DaemonClient> | null = null;

  constructor(
    private readonly location: Location,
    private readonly bundles: string,
  ) {
    this.root = location.root;
    this.name = basename(location.root);
  }

  async call<Name extends MethodName>(
    method: Name,
    params: Input<Name>,
    progress?: ReportProgress,
  ): Promise<Result<Name>> {
    return (await this.client()).call(method, params, progress);
  }

  /** For `all`, `read` and `request`. Do not keep it: a new connection has another. */
  client(): Promise<DaemonClient> {
    return (this.connection ??= this.connect());
  }

  dispose(): void {
    void this.connection?.then((client) => client.close());
    this.changed.dispose();
  }

  private async connect(): Promise<DaemonClient> {
    try {
      const options = {
        bundles: this.bundles,
        env: process.env,
        mayInterrupt: () => Promise.resolve(false),
      };
      const { client } = await connectToDaemon(this.location, options);
      const announce = async (changes: Changes): Promise<void> => {
        if (touches(changes, ['task'])) this.tasks = await client.all('lazy/tasks/list', {});
        this.changed.fire(changes);
      };
      client.onChange((changes) => void announce(changes));
      this.state = { kind: 'connected' };
      void announce('all');
      return client;
    } catch (error) {
      this.connection = null;
      this.state = { kind: 'down', problem: problemOf(error) };
      this.changed.fire([]);
      throw error;
    }
  }
}
