import type { Dispatcher } from 'undici';
import type { Trust } from './trust';
import type { ChooseDispatcher } from './upstream-dispatcher';

export type DispatcherFor = (origin: string) => Promise<Dispatcher>;

/** Loads the HTTP client on first use, since that would slow the daemon's start. */
export function dispatchersOnDemand(env: NodeJS.ProcessEnv, trust?: Trust): DispatcherFor {
  let loaded: Promise<ChooseDispatcher> | undefined;
  return async (origin) => {
    loaded ??= import('./upstream-dispatcher').then((module) =>
      module.upstreamDispatchers(env, trust),
    );
    return (await loaded)(origin);
  };
}
