import { NO_CREDENTIAL } from '../../../shared/credential-variables';
import type { Harness } from '../harness';

/** Any agent that speaks the Agent Client Protocol on its stdin and stdout. */
export const acp: Harness = {
  // A run announces its session only if the agent can load it again.
  keepsSessions: true,
  defaults: { endpoint: null, credential: NO_CREDENTIAL },
  prepare: async (turn) => new (await import('./acp-run')).AcpRun(turn),
};
