import { readCaFile } from '../config/ca-file';
import type { ConfigFile } from '../config/config-file';
import { trustOf } from './trust';
import { type ChooseDispatcher, upstreamDispatchers } from './upstream-dispatcher';

export interface NetworkSettings {
  configFile: ConfigFile;
  site: { env: NodeJS.ProcessEnv; projectRoot: string };
}

/** For the daemon's own requests: by the host's proxy, and trusting `proxy.ca_file` as it is now. */
export function projectDispatchers({ configFile, site }: NetworkSettings): ChooseDispatcher {
  const authorities = (): string | null =>
    readCaFile(site.projectRoot, configFile.read().config.proxy.ca_file);
  return upstreamDispatchers(site.env, trustOf(authorities, site.env));
}
