import type { Variables } from '../home/pick-environment';
import type { TurnLaunch } from './harness';

/** What every agent gets, whatever its harness. A profile's own variables cannot replace these. */
export function turnVariables(turn: Omit<TurnLaunch, 'prompt'>): Variables {
  return {
    ...turn.profile.env,
    ...(turn.taskCode !== null && { LAZY_TASK: turn.taskCode, LAZY_TURN_KIND: turn.kind }),
    // A summary has no task.
    ...(turn.kind === 'ask' && { LAZY_TURN_KIND: turn.kind }),
    LAZY_MCP_URL: turn.environment.urls.mcp,
    LAZY_MCP_TOKEN: turn.token,
  };
}

/** For an agent whose own flags and variables lazy does not know. */
export function modelVariables({
  model,
  effort,
  modelAccess,
  token,
  environment,
}: TurnLaunch): Variables {
  return {
    ...(model !== null && { LAZY_MODEL: model }),
    ...(effort !== null && { LAZY_EFFORT: effort }),
    ...(modelAccess !== null && { LAZY_MODEL_URL: environment.urls.model, LAZY_MODEL_KEY: token }),
  };
}
