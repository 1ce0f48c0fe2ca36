import type { AgentFailure } from '../agents/harness';
import type { Log } from '../home/log';
import type { LinkService } from '../runner/environment';
import { forwardToCursor } from './cursor-account';
import { dispatchersOnDemand } from './dispatchers-on-demand';
import { forward } from './forward';
import type { TurnGrants } from './grants';
import { refuse } from './own-errors';
import { isOwnRoute, serveJudge } from './policy/judge-route';
import type { PolicySettings } from './policy/rules';
import { turnJudge } from './policy/turn-judge';
import type { Traffic } from './traffic';
import type { Trust } from './trust';
import { presentedTokens, upstreamTarget } from './upstream-request';

export interface ModelProxyOptions {
  grants: TurnGrants;
  traffic: Traffic;
  /** Asked for each request, so that an edit holds at once. */
  policy: () => PolicySettings;
  /** For the host's proxy settings. */
  env: NodeJS.ProcessEnv;
  trust?: Trust;
  log: Log;
}

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** Carries a turn's model traffic to its endpoint, with the real credential for the placeholder. */
export function createModelProxy(options: ModelProxyOptions): LinkService {
  const { grants, traffic, policy, env, log } = options;
  const dispatcherFor = dispatchersOnDemand(env, options.trust);

  return async ({ environment, path, request, response }) => {
    const [caller] = presentedTokens(request.headers).flatMap((presented) => {
      const grant = grants.findModelGrant(environment, presented.token);
      return grant === null ? [] : [{ presented, grant }];
    });
    const upstream = caller?.grant.upstream ?? null;
    const target = upstream && upstreamTarget(upstream.endpoint, path);
    if (caller === undefined) {
      refuse(response, 401, 'This key does not belong to a turn that is running here.');
    } else if (isOwnRoute(path)) {
      const judge = turnJudge(policy(), caller.grant, traffic);
      await serveJudge({ path, request, response }, caller.grant, judge);
    } else if (upstream === null) {
      refuse(response, 403, 'This agent profile has no endpoint.');
    } else if (target === null || !METHODS.includes(request.method)) {
      refuse(response, 404, "This is not a request for the profile's model endpoint.");
    } else {
      // Probes and token counts say nothing of whether the turn can go on.
      const isSideRequest =
        request.method === 'HEAD' || /^[^?#;]*\/count_tokens\/?(?:\?|$)/.test(path);
      const record = (failure: AgentFailure | null): void => {
        if (!isSideRequest) caller.grant.record(failure);
      };
      const exchange = {
        ...{ ...caller, request, response, path, isSideRequest, upstream, target },
        ...{ dispatcherFor, traffic, policy: policy(), log, record },
      };
      await (upstream.isCursor === true ? forwardToCursor(exchange) : forward(exchange));
    }
  };
}
