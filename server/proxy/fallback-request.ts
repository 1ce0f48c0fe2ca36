import type { IncomingHttpHeaders } from 'node:http2';
import type { Fallback, Upstream } from './grants';
import { type Headers, type PresentedToken, upstreamHeaders } from './upstream-request';
import { ModelRequest } from './wire/model-request';

const OAUTH_BETA = 'oauth-2025-04-20';

/** The agent wrote its request for the profile's own credential, which may be of another kind. */
export function fallbackHeaders(
  incoming: IncomingHttpHeaders,
  presented: PresentedToken,
  own: Upstream,
  { credential }: Fallback,
): Headers {
  const as = own.credential?.kind === 'oauth' ? 'x-api-key' : presented.as;
  const { 'anthropic-beta': written = '', ...headers } = upstreamHeaders(
    incoming,
    { ...presented, as },
    credential,
  );
  const betas = String(written)
    .split(/\s*,\s*/)
    .filter((beta) => beta !== '' && !beta.startsWith('oauth-'));
  if (credential?.kind === 'oauth') betas.push(OAUTH_BETA);
  return betas.length === 0 ? headers : { ...headers, 'anthropic-beta': betas.join(',') };
}

/** Asks for the fallback's model, if it names one. */
export function fallbackBody(asked: ModelRequest, { model }: Fallback): ModelRequest {
  if (model === null || !('model' in asked.fields)) return asked;
  return ModelRequest.of({ ...asked.fields, model });
}
