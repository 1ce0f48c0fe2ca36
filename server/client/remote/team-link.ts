import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import type { DaemonClient } from '../daemon-client';
import type { ConnectionState, LinkOptions } from '../daemon-link';
import { STEADY_MS, teamRetryDelay } from '../retry-policy';
import { watchFolder } from '../watch-folder';
import { connectToTeam, type TeamOptions } from './connect-to-team';
import { loginsFolder } from './logins';
import { lineLost } from './problems';

export type TeamLinkOptions = Omit<TeamOptions, 'signal'> &
  Pick<LinkOptions, 'log' | 'prepare' | 'onState'>;

/**
 * Keeps a long-lived client connected to a team's daemon, as `DaemonLink` does to a local one. It
 * tries again for as long as trying can help, and at once after a new login.
 */
export class TeamLink {
  state: ConnectionState = { kind: 'connecting' };
  private current: DaemonClient | null = null;
  private attempt: Promise<void> | null = null;
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  private stopWatching: (() => void) | null = null;
  private readonly life = new AbortController();

  constructor(
    private readonly origin: string,
    private readonly options: TeamLinkOptions,
  ) {}

  /** Waits for an attempt that is under way, and never begins one. */
  async client(): Promise<DaemonClient> {
    if (this.current === null) await this.attempt;
    if (this.current !== null) return this.current;
    throw Refusal.from(this.state.kind === 'down' ? this.state.problem : lineLost(this.origin));
  }

  /** Never rejects. The outcome is in `state`. */
  async start(): Promise<void> {
    if (this.current !== null || this.life.signal.aborted) return;
    this.failures = 0;
    this.enter({ kind: 'connecting' });
    await this.connect();
  }

  dispose(): void {
    this.stopWaiting();
    this.current = null;
    this.life.abort();
  }

  private connect(): Promise<void> {
    return (this.attempt ??= this.adopt()
      .catch((error: unknown) => {
        if (this.life.signal.aborted) return;
        if (!(error instanceof Refusal)) this.options.log.error('Connecting failed', error);
        this.fail(problemOf(error));
      })
      .finally(() => (this.attempt = null)));
  }

  private async adopt(): Promise<void> {
    const { signal } = this.life;
    const { client, daemon } = await connectToTeam(this.origin, { ...this.options, signal });
    try {
      await this.options.prepare(client);
      signal.throwIfAborted();
    } catch (error) {
      client.close();
      throw error;
    }
    const since = Date.now();
    this.current = client;
    this.options.log.info(`Connected to lazy ${daemon.version} at ${this.origin}.`);
    this.enter({ kind: 'connected' });
    void client.closed.then(() => {
      if (this.current !== client) return;
      this.current = null;
      if (Date.now() - since > STEADY_MS) this.failures = 0;
      this.fail(problemOf(client.lost()));
    });
  }

  private fail(problem: Problem): void {
    const { log, home } = this.options;
    const delay = teamRetryDelay(problem, this.failures);
    this.failures += 1;
    log.info(problem.message);
    this.enter({ kind: 'down', problem });
    if (this.life.signal.aborted) return;
    if (delay !== null) {
      this.retry = setTimeout(() => void this.connect(), delay);
      return;
    }
    this.stopWatching = watchFolder(loginsFolder(home), ['folders.json'], {
      onChange: () => void this.connect(),
      onError: (error) => log.error('The logins cannot be watched', error),
    });
  }

  private enter(state: ConnectionState): void {
    this.stopWaiting();
    this.state = state;
    this.options.onState(state);
  }

  private stopWaiting(): void {
    clearTimeout(this.retry);
    this.stopWatching?.();
    this.stopWatching = null;
  }
}
