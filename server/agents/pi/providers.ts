import { NO_CREDENTIAL } from '../../../shared/credential-variables';
import type { ModelApi, ModelRoute, WrittenRoute } from '../model-api';

/** A provider whose models Pi knows, with their limits and how they think. */
interface Provider extends ModelRoute {
  /** Pi's name for it. */
  name: string;
  family: RegExp;
  /** Pi's own default. Left to choose, it takes any provider whose key is among the variables. */
  model: string;
}

export const ANTHROPIC: Provider = {
  name: 'anthropic',
  api: 'messages',
  endpoint: 'https://api.anthropic.com',
  credential: 'anthropic',
  family: /^(?:claude-|(?:opus|sonnet|haiku)$)/,
  model: 'claude-opus-5-5',
};

const OPENAI: Provider = {
  name: 'openai',
  api: 'responses',
  endpoint: 'https://api.openai.com',
  credential: 'openai',
  family: /^(?:gpt-|o)\d/,
  model: 'gpt-6.2-sol',
};

export const PROVIDERS = [ANTHROPIC, OPENAI];

/** Fills in what a profile leaves out. A provider's credential follows it to no other endpoint. */
export function routeOf({ api, endpoint, credential, model = '' }: WrittenRoute): ModelRoute {
  const byCredential = PROVIDERS.find((provider) => provider.credential === credential);
  const byModel = PROVIDERS.find(({ family }) => family.test(model));
  const byApi = api === undefined ? undefined : api === 'messages' ? ANTHROPIC : OPENAI;
  const provider =
    endpoint === undefined
      ? (byCredential ?? byApi ?? byModel ?? ANTHROPIC)
      : PROVIDERS.find((each) => each.endpoint === new URL(endpoint).origin);
  return {
    api: api ?? (provider ?? byCredential ?? byModel)?.api ?? 'chat',
    endpoint: endpoint ?? (provider ?? ANTHROPIC).endpoint,
    credential: credential ?? provider?.credential ?? NO_CREDENTIAL,
  };
}

/** What Pi's base URL needs after the proxy's, which stands for the endpoint. */
export function basePath(api: ModelApi, endpoint: string): string {
  // Such as /api/paas/v4 or /v1beta/openai. The proxy sees to one that ends in /v1.
  const hasOwnVersion = /\/(?!v1\/*$)v\d\w*(?:\/openai)?\/*$/.test(new URL(endpoint).pathname);
  // For Messages, Pi adds it itself.
  return api === 'messages' || hasOwnVersion ? '' : '/v1';
}
