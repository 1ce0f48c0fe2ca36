import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { connectToDaemon } from '../client/connect';
import type { DaemonClient } from '../client/daemon-client';
import { locateProject, type Lookup, type Project } from '../client/project';
import { lazyHome } from '../home/lazy-home';
import { toJson } from './output/json';
import { ProgressDisplay } from './output/progress';
import { confirm } from './questions';

/** Adds some commands to the program. */
export type Register = (program: Command, action: Action) => void;

/** Gives a command's handler a session in front of commander's own arguments. */
export type Action = <Args extends unknown[]>(
  handler: (session: Session, ...args: Args) => Promise<void>,
) => (...args: Args) => Promise<void>;

export function actionsFor(bundles: string): Action {
  return (handler) =>
    async (...args) => {
      const session = new Session(bundles, (args.at(-1) as Command).optsWithGlobals());
      try {
        await handler(session, ...args);
        session.progress.finish();
      } finally {
        session.close();
      }
    };
}

/** One run of one command: where it runs, how it prints, and its connection to the daemon. */
export class Session {
  readonly folder: string;
  readonly home = lazyHome(process.env);
  readonly json: boolean;
  readonly yes: boolean;
  readonly progress = new ProgressDisplay();
  private client: DaemonClient | null = null;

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

  project(lookup: Lookup = 'existing'): Project {
    return locateProject(this.home, this.folder, lookup);
  }

  async connect(lookup: Lookup = 'existing', reach = connectToDaemon): Promise<DaemonClient> {
    if (this.client !== null) return this.client;
    const { client } = await reach(this.project(lookup), {
      bundles: this.bundles,
      env: process.env,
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

  /** Prints the command's result: `value` under --json, and otherwise the text. */
  async print(value: unknown, text: () => string | Promise<string>): Promise<void> {
    const output = this.json ? toJson(value) : await text();
    if (output !== '') process.stdout.write(`${output}\n`);
  }

  /** Ctrl-C ends this command and not the daemon's work, so the person is told what goes on. */
  onInterrupt(message: string): void {
    process.once('SIGINT', () => {
      this.progress.show({ kind: 'notice', message });
      process.stderr.write('\n');
      process.exit(130);
    });
  }

  close(): void {
    this.client?.close();
  }
}
