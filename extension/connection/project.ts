import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Disposable, EventEmitter, type LogOutputChannel, window } from 'vscode';
import type { ReportProgress } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { TaskSummary } from '../../shared/protocol/tasks';
import type { TeamMember } from '../../shared/protocol/team';
import { messageOf, Refusal } from '../../shared/refusal';
import { connectIfRunning } from '../../server/client/connect';
import type { DaemonClient } from '../../server/client/daemon-client';
import {
  type ConnectionState,
  DaemonLink,
  DIED,
  type LinkOptions,
} from '../../server/client/daemon-link';
import { upgradeDaemon } from '../../server/client/restart-daemon';
import { lazyHome } from '../../server/client/home';
import {
  type LineEvents,
  type MessageLine,
  openMessageLine,
} from '../../server/client/message-line';
import type { Project as Location } from '../../server/client/project';
import { connectToTeam } from '../../server/client/remote/connect-to-team';
import type { Login } from '../../server/client/remote/logins';
import { TeamLink } from '../../server/client/remote/team-link';
import { openTeamMessageLine } from '../../server/client/remote/team-message-line';
import { notice } from '../ui/untrusted-text';
import { ChangeFeed } from './change-feed';
import { type Changes, touches } from '../../shared/changes';
import type { PagedMethod } from '../../shared/protocol-client';
import { type Clearance, isCleared } from '../../shared/team';
import { languageChannel } from './language-channel';
import { onTheServer } from './on-the-server';

export type { ConnectionState };
export { type Changes, touches } from '../../shared/changes';

/** One repository's daemon, on this machine or on a team's server. Every failure is a `Refusal`. */
export class Project implements Disposable {
  /** For a team, the folder here that has the login. It need not hold the project's files. */
  readonly root: string;
  readonly name: string;
  /** Null for a team's project, whose repository, worktrees and store are on its server. */
  readonly location: Location | null;
  /** The address of the team's daemon. */
  readonly origin: string | null;
  /** Who is logged in to the team, as last heard. */
  member: TeamMember | null = null;
  /**
   * The open tasks, oldest first. They are current when `onDidChange` fires. While the daemon is
   * down they are the last that were seen.
   */
  tasks: readonly TaskSummary[] = [];
  private readonly changed = new EventEmitter<Changes>();
  /** Also fires, with no changes, when `state` has changed. */
  readonly onDidChange = this.changed.event;
  private readonly link: DaemonLink | TeamLink;
  private feed: ChangeFeed | null = null;

  constructor(
    private readonly place: Location | Login,
    bundles: string,
    private readonly output: LogOutputChannel,
  ) {
    const isTeam = 'origin' in place;
    this.root = isTeam ? place.folder : place.root;
    this.name = basename(this.root);
    this.location = isTeam ? null : place;
    this.origin = isTeam ? place.origin : null;
    const options: LinkOptions = {
      bundles,
      env: process.env,
      channel: languageChannel(this, output),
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
    };
    this.link = isTeam
      ? new TeamLink(place.origin, { ...options, ...thisUser() })
      : new DaemonLink(place, options);
  }

  get state(): ConnectionState {
    return this.link.state;
  }

  /** For choosing what to offer. The daemon decides what is allowed. */
  may(needed: Clearance): boolean {
    return this.origin === null || isCleared(this.member?.role ?? 'viewer', needed);
  }

  async call<Name extends MethodName>(
    method: Name,
    params: Input<Name>,
    progress?: ReportProgress,
  ): Promise<Result<Name>> {
    return (await this.client()).call(method, params, progress);
  }

  /** The items of every page. */
  async all<Name extends PagedMethod>(
    method: Name,
    params: Input<Name>,
  ): Promise<Result<Name>['items']> {
    return (await this.client()).all(method, params);
  }

  /**
   * For `read` and `request`. Do not keep it: a new connection has another. While the daemon
   * is down this refuses, so that no view brings back a daemon that someone stopped.
   */
  client(): Promise<DaemonClient> {
    return this.link.client();
  }

  /** A further connection, which `signal` ends along with all that the daemon does for it. */
  async ownClient(signal: AbortSignal): Promise<DaemonClient> {
    await this.client();
    const { place } = this;
    const found = await ('origin' in place
      ? connectToTeam(place.origin, { ...thisUser(), signal })
      : connectIfRunning(place.layout, undefined, { signal }));
    if (found === null) throw Refusal.from(DIED);
    return found.client;
  }

  /** A further connection, for a client that speaks JSON-RPC itself. */
  messageLine(events: LineEvents): MessageLine {
    const { place } = this;
    return 'origin' in place
      ? openTeamMessageLine(place.origin, thisUser(), events)
      : openMessageLine(place.layout, events);
  }

  /** Starts a local daemon if need be. These three never reject: the outcome is in `state`. */
  connect(): Promise<void> {
    return this.link.start();
  }

  restartDaemon(): Promise<void> {
    return this.localLink().restart();
  }

  upgradeDaemon(): Promise<void> {
    return this.localLink().restart(upgradeDaemon);
  }

  stopDaemon(): Promise<void> {
    return this.localLink().stop();
  }

  dispose(): void {
    this.feed?.end();
    this.link.dispose();
    this.changed.dispose();
  }

  private localLink(): DaemonLink {
    if (this.link instanceof DaemonLink) return this.link;
    throw onTheServer('daemon');
  }

  private async follow(client: DaemonClient): Promise<void> {
    const readTasks = (): Promise<TaskSummary[]> => client.all('lazy/tasks/list', {});
    const feed = new ChangeFeed({
      readTasks,
      deliver: (changes, tasks) => {
        this.tasks = tasks ?? this.tasks;
        this.changed.fire(changes);
        if (touches(changes, ['team'])) void this.followRole(client);
      },
      onError: (error) => this.logError('The tasks could not be read', error),
    });
    this.feed = feed;
    client.onChange((changes) => feed.add(changes));
    [this.tasks, this.member] = await Promise.all([readTasks(), this.readMember(client)]);
  }

  private async readMember(client: DaemonClient): Promise<TeamMember | null> {
    return this.origin === null ? null : (await client.call('lazy/team/me', {})).member;
  }

  /** What the daemon says is legal depends on the role, so a new one outdates every view. */
  private async followRole(client: DaemonClient): Promise<void> {
    try {
      const member = await this.readMember(client);
      if (isDeepStrictEqual(member, this.member)) return;
      this.tasks = await client.all('lazy/tasks/list', {});
      this.member = member;
      this.changed.fire('all');
    } catch (error) {
      this.logError('Your role could not be read', error);
    }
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

/** Where this person's logins are found. */
export function thisUser(): { home: string; env: NodeJS.ProcessEnv } {
  return { home: lazyHome(process.env), env: process.env };
}
