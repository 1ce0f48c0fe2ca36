import type { CancellationToken } from 'vscode-jsonrpc/node';
import type { Input, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { lazyHome } from '../home/lazy-home';
import { type OpenChannel, plainChannel } from './channel';
import { connectIfRunning, connectToDaemon } from './connect';
import type { DaemonClient } from './daemon-client';
import { DIED } from './daemon-link';
import type { Project } from './project';
import type { Login } from './remote/logins';

export interface BuilderLineOptions {
  bundles: string;
  env: NodeJS.ProcessEnv;
  locate: () => Project;
  /** The team's daemon, if that is the one to use. */
  findLogin: () => Login | null;
}

/** A connection with the builder's rights, made when it is first needed and again once it is lost. */
export class BuilderLine {
  private opened: Promise<DaemonClient> | null = null;

  constructor(private readonly options: BuilderLineOptions) {}

  async request(
    request: Input<'lazy/mcp/request'>,
    token: CancellationToken,
  ): Promise<Result<'lazy/mcp/request'>> {
    const client = await this.open();
    if (token.isCancellationRequested) return {};
    const answer = await client.request('lazy/mcp/request', request, undefined, token);
    return answer as Result<'lazy/mcp/request'>;
  }

  /** Resolves once no attempt to connect is under way, whatever came of it. */
  async settled(): Promise<void> {
    await Promise.allSettled([this.opened]);
  }

  private open(): Promise<DaemonClient> {
    if (this.opened === null) {
      const forget = (): void => void (this.opened = null);
      this.opened = this.connect();
      void this.opened.then((client) => client.closed).then(forget, forget);
    }
    return this.opened;
  }

  private async connect(): Promise<DaemonClient> {
    const { bundles, env, locate, findLogin } = this.options;
    const login = findLogin();
    if (login !== null) {
      const { connectToTeam } = await import('./remote/connect-to-team');
      const options = { home: lazyHome(env), env, channel: asBuilder };
      return (await connectToTeam(login.origin, options)).client;
    }
    const project = locate();
    // Replacing an outdated daemon takes a person's rights. Nobody can be asked about a busy one.
    const mayInterrupt = (): Promise<boolean> => Promise.resolve(false);
    (await connectToDaemon(project, { bundles, env, mayInterrupt })).client.close();
    const found = await connectIfRunning(project.layout, undefined, { channel: asBuilder });
    if (found === null) throw Refusal.from(DIED);
    return found.client;
  }
}

const asBuilder: OpenChannel = (transports) => {
  const channel = plainChannel(transports);
  return { ...channel, initialize: (options) => channel.initialize({ ...options, as: 'builder' }) };
};
