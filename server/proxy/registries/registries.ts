import type { Dispatcher } from 'undici';
import { NO_CREDENTIAL } from '../../../shared/credential-variables';
import type { OwnerId } from '../../../shared/owner';
import type { RegistryEntrance } from '../../../shared/link';
import { Refusal } from '../../../shared/refusal';
import type { RegistryConfig } from '../../config/registry-tables';
import { destinationOf } from '../../home/destination';
import type { Credentials } from '../credentials';
import { dispatchersOnDemand } from '../dispatchers-on-demand';
import { type Exchange, turnAway } from '../egress/carry';
import type { EgressAuditEntry } from '../egress/egress';
import type { Trust } from '../trust';
import { describeConnectionError } from '../upstream-failure';
import { type Authorization, authorizationOf } from './authorization';
import { relayDownload } from './relay-download';
import { objectionTo } from './request-rules';

export type RegistryService = (call: RegistryCall) => Promise<void>;

export interface RegistryCall extends Exchange {
  task: OwnerId;
  entrance: RegistryEntrance;
  name: string;
  /** What follows the registry's url, with the query. */
  path: string;
}

export interface RegistryOptions {
  /** Read for every request, so that an edit applies at once. */
  registries: () => readonly RegistryConfig[];
  credentials: Pick<Credentials, 'require'>;
  /** Holds the host's own proxy settings. */
  env: NodeJS.ProcessEnv;
  trust?: Trust;
  audit: (entry: EgressAuditEntry) => void;
}

type Verdict = Pick<EgressAuditEntry, 'outcome' | 'reason'>;

/** Not `range`, with which an answer that has the token could be read in pieces too small to redact. */
const SENT = ['accept', 'user-agent', 'if-none-match', 'if-modified-since', 'cache-control'];
const SILENCE_MS = 300_000;

/** Reads a registry for a task, adding the token that the task never holds. */
export function createRegistries(options: RegistryOptions): RegistryService {
  const dispatcherFor = dispatchersOnDemand(options.env, options.trust);

  async function attempt(call: RegistryCall, registry: RegistryConfig): Promise<Verdict> {
    const { name, url, credential = NO_CREDENTIAL } = registry;
    const objection = objectionTo(url, call.request.method, call.path);
    if (objection !== null) {
      const { status, reason } = objection;
      turnAway(call, status, `lazy refused this request to "${name}" because ${reason}.`);
      return { outcome: 'refused', reason };
    }
    try {
      const authorization =
        credential === NO_CREDENTIAL
          ? null
          : authorizationOf(
              (await options.credentials.require(credential, { registry: name })).secret,
            );
      const dispatcher = await dispatcherFor(new URL(url).origin);
      return await download(call, registry, authorization, dispatcher);
    } catch (error) {
      const reason = explain(call, registry, error);
      return { outcome: 'failed', reason };
    }
  }

  return async (call) => {
    const registry = options.registries().find(({ name }) => name === call.name);
    if (registry === undefined) {
      turnAway(call, 404, 'lazy serves no such registry. See [[registries]] in lazy.toml.');
      return;
    }
    options.audit({
      task: call.task,
      ...destinationOf(new URL(registry.url)),
      ...(await attempt(call, registry)),
    });
  };
}

async function download(
  call: RegistryCall,
  { name, url, credential }: RegistryConfig,
  authorization: Authorization | null,
  dispatcher: Dispatcher,
): Promise<Verdict> {
  const { request, response, path } = call;
  const { origin, pathname } = new URL(url);
  const gone = new AbortController();
  if (request.stream.destroyed) gone.abort();
  request.resume().stream.once('close', () => gone.abort());
  const answer = await dispatcher.request({
    ...{ origin, path: pathname + path, method: request.method, signal: gone.signal },
    headers: {
      ...Object.fromEntries(SENT.map((header) => [header, request.headers[header]])),
      'accept-encoding': 'identity',
      authorization: authorization?.header,
    },
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
  });
  // Whoever reads the body sees its error. One that is cancelled unread must not end the daemon.
  answer.body.on('error', () => undefined);

  if (answer.statusCode === 401) {
    // The client's own advice would be to log in, which cannot work here.
    const [reason, next] =
      authorization === null
        ? ['it wants a credential', 'Name one in its [[registries]] table.']
        : [
            `it refused the credential "${credential ?? ''}"`,
            `Run: lazy auth set ${credential ?? ''}`,
          ];
    await answer.body.dump();
    turnAway(call, 401, `lazy could not read the registry "${name}": ${reason}. ${next}`);
    return { outcome: 'failed', reason };
  }
  const loopback = `http://${request.authority}/registry/${name}/`;
  await relayDownload(answer, {
    response,
    hasBody: request.method !== 'HEAD',
    address: url + path,
    secrets: authorization?.secrets ?? [],
    rewrite: call.entrance === 'loopback' ? { from: url, to: loopback } : null,
  });
  return { outcome: 'allowed', reason: null };
}

/** Tells the task why its request failed, and gives the reason. */
function explain(call: RegistryCall, { name, url }: RegistryConfig, error: unknown): string {
  const { response } = call;
  if (response.headersSent || response.stream.destroyed) {
    // A clean end would pass half a package off as the whole.
    response.destroy();
    return 'the download was cut short';
  }
  const { detail, isLasting } = describeConnectionError(error, new URL(url).origin);
  const command = error instanceof Refusal ? error.remedy.command : undefined;
  const text = `lazy could not read the registry "${name}". ${detail}`;
  // Package managers retry a 502 for minutes.
  turnAway(call, isLasting ? 424 : 502, command === undefined ? text : `${text} Run: ${command}`);
  return detail;
}
