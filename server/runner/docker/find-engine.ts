import { errorCode } from '../../home/error-code';
import { describeEngine, type Engine, type EngineType } from './engine';
import {
  contextCandidate,
  explicitCandidate,
  usualSockets,
  type Candidate,
} from './engine-candidates';
import { engineClient, engineMessage, engineStatus } from './engine-client';
import { noEngineFound, refusalFor, type Failure } from './engine-refusals';

export type { Engine };

export interface EngineQuery {
  type: EngineType;
  env: NodeJS.ProcessEnv;
}

/** Every variable that discovery reads. */
export const ENGINE_VARIABLES = [
  'DOCKER_HOST',
  'DOCKER_CONTEXT',
  'DOCKER_CONFIG',
  'CONTAINER_HOST',
  'HOME',
  'XDG_RUNTIME_DIR',
  'TMPDIR',
] as const;

/** Long enough for a socket that starts its engine on the first connection. */
const ANSWER_TIMEOUT_MS = 20_000;

/** The first engine that answers: DOCKER_HOST alone if set, else the context's, else a usual one. */
export async function findEngine(
  { type, env }: EngineQuery,
  sockets: string[] = usualSockets(type, env),
): Promise<Engine> {
  const explicit = explicitCandidate(type, env);
  const context = type === 'docker' ? contextCandidate(env) : null;
  const usual = sockets.map((path) => ({ host: `unix://${path}`, namedBy: null }));
  const candidates = explicit ? [explicit] : [...(context ? [context] : []), ...usual];

  const failures: Failure[] = [];
  for (const candidate of candidates) {
    const outcome = await ask(candidate, type);
    if (!('cause' in outcome)) return outcome;
    failures.push(outcome);
  }
  const telling = failures.find(({ cause, namedBy }) => cause !== 'absent' || namedBy !== null);
  throw telling ? refusalFor(telling, type) : noEngineFound(type, sockets);
}

async function ask(candidate: Candidate, type: EngineType): Promise<Engine | Failure> {
  const place = placeOf(candidate.host);
  if (place !== 'local') return { ...candidate, cause: place };

  const docker = await engineClient(candidate.host, ANSWER_TIMEOUT_MS);
  try {
    const [version, info] = await Promise.all<unknown>([docker.version(), docker.info()]);
    const engine = describeEngine(candidate.host, { version, info }, process.platform);
    if (type === 'podman' && engine.flavour !== 'podman') {
      return { ...candidate, cause: 'not_podman', name: engine.name };
    }
    return engine;
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return { ...candidate, cause: 'absent' };
    if (code === 'EACCES' || code === 'EPERM') return { ...candidate, cause: 'permission' };
    const hasReason = code !== undefined || engineStatus(error) !== undefined;
    const detail = hasReason ? engineMessage(error) : 'what listens there is not an engine';
    return { ...candidate, cause: 'silent', detail };
  }
}

function placeOf(host: string): 'local' | 'remote' | 'bad_address' {
  if (/^unix:\/\/./.test(host)) return 'local';
  if (host.startsWith('ssh://')) return 'remote';
  if (!/^(tcp|https?):\/\/./.test(host) || !URL.canParse(host)) return 'bad_address';
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(host).hostname) ? 'local' : 'remote';
}
