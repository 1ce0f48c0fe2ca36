import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { PagedMethod } from '../../shared/protocol-client';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { Refusal, type Remedy } from '../../shared/refusal';
import { isRoleProblem } from '../../shared/role-refusal';
import { connectToDaemon } from '../client/connect';
import type { DaemonClient } from '../client/daemon-client';
import { locateProject, type Lookup, type Project } from '../client/project';
import { findLogin, type Login } from '../client/remote/logins';
import { notRemotely } from '../client/remote/problems';
import { lazyHome } from '../home/lazy-home';
import { toJson } from './output/json';
import { ProgressDisplay } from './output/progress';
import { confirm } from './questions';

/** Adds some commands to the program. */
export type Register = (program: Command, action: Action, bundles: string) => void;

/** Gives a command's handler a session in front of commander's own arguments. */
export type Action = <Args extends unknown[]>(
  handler: (session: Session, ...args: Args) => Promise<void>,
) => (...args: Args) => Promise<void>;

export function actionsFor(bundles: string): Action {
  return (handler) =>
    async (...args) => {
      const command = args.at(-1) as Command;
      const session = new Session(bundles, command.optsWithGlobals());
      try {
        await handler(session, ...args);
        session.progress.finish();
      } catch (error) {
        if (!(error instanceof Refusal && isRoleProblem(error))) throw error;
        // The daemon knows which call it refused, and not which command made it.
        const message = `"${pathOf(command)}" was refused. ${error.message}`;
        throw new Refusal(error.code, message, error.remedy);
      } finally {
        session.close();
      }
    };
}

function pathOf(command: Command): string {
  return command.parent === null ? command.name() : `${pathOf(command.parent)} ${command.name()}`;
}

/** One run of one command: where it runs, how it prints, and its connection to the daemon. */
export class Session {
  readonly folder: string;
  readonly home = lazyHome(process.env);
  readonly json: boolean;
  readonly yes: boolean;
  readonly progress = new ProgressDisplay();
  private client: DaemonClient | null = null;
  private foundLogin: Login | null | undefined;
  private reaching: Promise<DaemonClient> | null = null;

  constructor(
    readonly bundles: string,
    options: { C?: string; json?: boolean; yes?: boolean },
  ) {
    this.folder = resolve(options.C ?? '.');
    this.json = options.json ?? false;
    this.yes = options.yes ?? false;
  }

  /** Whether there is a person to ask. */
  get isInteractive(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY;
  }

  /** The team's daemon that this command works with, or null for the folder's own. */
  get login(): Login | null {
    if (this.foundLogin === undefined) {
      this.foundLogin = findLogin(this.home, this.folder, process.env);
    }
    return this.foundLogin;
  }

  /** Refuses when the daemon is a team's, on another machine. `why` completes "…, and". */
  requireLocal(why: string, remedy?: Remedy): void {
    if (this.login !== null) throw notRemotely(this.login.origin, why, remedy);
  }

  project(lookup: Lookup = 'existing'): Project {
    this.requireLocal("this needs the project's files, which are on that server");
    return locateProject(this.home, this.folder, lookup);
  }

  async connect(lookup: Lookup = 'existing', reach = connectToDaemon): Promise<DaemonClient> {
    if (this.login !== null) return this.connectRemotely(this.login);
    if (this.client !== null) return this.client;
    const { client } = await reach(this.project(lookup), {
      bundles: this.bundles,
      env: process.env,
      onWait: (message) => this.notice(message),
      mayInterrupt: async (question) =>
        this.yes || (this.isInteractive && (await confirm(question))),
    });
    this.client = client;
    return client;
  }

  /** Calls the daemon, showing the call's progress. */
  async call<Name extends MethodName>(method: Name, params: Input<Name>): Promise<Result<Name>> {
    const client = await this.connect();
    try {
      const result = await client.call(method, params, (event) => this.progress.show(event));
      this.progress.finish();
      return result;
    } finally {
      this.progress.abandon();
    }
  }

  /** Every item of a paged method. */
  async all<Name extends PagedMethod>(
    method: Name,
    params: Input<Name>,
  ): Promise<Result<Name>['items']> {
    return (await this.connect()).all(method, params);
  }

  /** Tells the person something beside the result, on stderr. */
  notice(message: string): void {
    this.progress.show({ kind: 'notice', message });
  }

  /** Prints the command's result: `value` under --json, and otherwise the text. */
  async print(value: unknown, text: () => string | Promise<string>): Promise<void> {
    const output = this.json ? toJson(value) : await text();
    if (output !== '') process.stdout.write(`${output}\n`);
  }

  /** Ctrl-C ends this command and not the daemon's work, so the person is told what goes on. */
  onInterrupt(message: string): void {
    process.once('SIGINT', () => {
      this.notice(message);
      process.stderr.write('\n');
      process.exit(130);
    });
  }

  /** A team's daemon hangs up on a process that answers no pings, so the next call connects anew. */
  beforeBlocking(): void {
    if (this.login !== null) this.close();
  }

  /** The next call connects anew. */
  disconnect(): void {
    this.close();
    this.client = null;
  }

  close(): void {
    this.client?.close();
  }

  /** A review can outlast a connection, as when a laptop sleeps between two keys. */
  private async connectRemotely({ origin }: Login): Promise<DaemonClient> {
    if (this.client?.isClosed() === false) return this.client;
    this.reaching ??= import('../client/remote/connect-to-team')
      .then(({ connectToTeam }) => connectToTeam(origin, { home: this.home, env: process.env }))
      .then(({ client }) => (this.client = client))
      .finally(() => (this.reaching = null));
    return this.reaching;
  }
}
