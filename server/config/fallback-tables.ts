import { z } from 'zod';
import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { optional, required, setting, tables } from './declare-setting';
import * as types from './value-types';

const fallback = z.object({
  endpoint: required(types.endpointUrl, "An endpoint that speaks the same API as the profile's."),
  credential: setting(types.credentialName, NO_CREDENTIAL, 'The credential that goes to it.'),
  model: optional(types.word, 'The model to ask it for. Unset, it is the one in the request.'),
  agents: optional(
    types.names,
    'The profiles that may use it. Unset, only that of agent.agent_id.',
  ),
});

export const fallbackTables = tables(
  'proxy.fallback',
  fallback,
  "Endpoints to try, in order, when a profile's own is overloaded or cannot be reached.",
);
