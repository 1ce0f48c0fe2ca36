import { basename } from 'node:path';
import { type Disposable, EventEmitter, type LogOutputChannel, window } from 'vscode';
import type { ReportProgress } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { messageOf, Refusal } from '../../shared/refusal';
import { connectIfRunning } from '../../server/client/connect';
import type { DaemonClient } from '../../server/client/daemon-client';
import { type ConnectionState, DaemonLink, DIED } from '../../server/client/daemon-link';
import type { Project as Location } from '../../server/client/project';
import { notice } from '../ui/untrusted-text';
import { ChangeFeed } from './change-feed';
import type { Changes } from '../../shared/changes';
import { languageChannel } from './language-channel';

export type { ConnectionState };
export { type Changes, touches } from '../../shared/changes';

/** One repository's daemon. Every failure is a `Refusal`. */
export class Project implements Disposable {
  readonly root: string;
  readonly name: string;
  /**
   * The open tasks, oldest first. They are current when `onDidChange` fires. While the daemon is
   * down they are the last that were seen.
   */
  tasks: readonly TaskSummary[] = [];
  private readonly changed = new EventEmitter<Changes>();
  /** Also fires, with no changes, when `state` has changed. */
  readonly onDidChange = this.changed.event;
  private readonly link: DaemonLink;
  private feed: ChangeFeed | null = null;

  constructor(
    readonly location: Location,
    bundles: string,
    private readonly output: LogOutputChannel,
  ) {
    this.root = location.root;
    this.name = basename(location.root);
    this.link = new DaemonLink(location, {
      bundles,
      env: process.env,
      channel: languageChannel(location, output),
      mayInterrupt: (question) => this.ask(question),
      log: {
        info: (message) => output.info(`${this.name}: ${message}`),
        error: (message, cause) => this.logError(message, cause),
      },
      prepare: (client) => this.follow(client),
      onState: ({ kind }) => {
        if (kind === 'connected') this.feed?.begin();
        else this.feed?.end();
        this.changed.fire(kind === 'connected' ? 'all' : []);
      },
    });
  }

  get state(): ConnectionState {
    return this.link.state;
  }

  async call<Name extends MethodName>(
    method: Name,
    params: Input<Name>,
    progress?: ReportProgress,
  ): Promise<Result<Name>> {
    return (await this.client()).call(method, params, progress);
  }

  /**
   * For `all`, `read` and `request`. Do not keep it: a new connection has another. While the daemon
   * is down this refuses, so that no view brings back a daemon that someone stopped.
   */
  client(): Promise<DaemonClient> {
    return this.link.client();
  }

  /** A further connection, which `signal` ends along with all that the daemon does for it. */
  async ownClient(signal: AbortSignal): Promise<DaemonClient> {
    await this.client();
    const found = await connectIfRunning(this.location.layout, undefined, { signal });
    if (found === null) throw Refusal.from(DIED);
    return found.client;
  }

  /** Starts the daemon if need be. These three never reject: the outcome is in `state`. */
  connect(): Promise<void> {
    return this.link.start();
  }

  restartDaemon(): Promise<void> {
    return this.link.restart();
  }

  stopDaemon(): Promise<void> {
    return this.link.stop();
  }

  dispose(): void {
    this.feed?.end();
    this.link.dispose();
    this.changed.dispose();
  }

  private async follow(client: DaemonClient): Promise<void> {
    const readTasks = (): Promise<TaskSummary[]> => client.all('lazy/tasks/list', {});
    const feed = new ChangeFeed({
      readTasks,
      deliver: (changes, tasks) => {
        this.tasks = tasks ?? this.tasks;
        this.changed.fire(changes);
      },
      onError: (error) => this.logError('The tasks could not be read', error),
    });
    this.feed = feed;
    client.onChange((changes) => feed.add(changes));
    this.tasks = await readTasks();
  }

  /** Not modal, since the question can come up as the window opens. */
  private async ask(question: string): Promise<boolean> {
    const restart = 'Restart Daemon';
    const text = notice(`${this.name}: ${question}`);
    return (await window.showWarningMessage(text, restart, 'Not Now')) === restart;
  }

  private logError(message: string, cause: unknown): void {
    this.output.error(`${this.name}: ${message}: ${messageOf(cause)}`);
  }
}
