import type { Call } from '../../shared/call';
import type { Params, Result } from '../../shared/protocol/methods';
import type { ConfigFile } from '../config/config-file';
import { buildImage } from '../runner/docker/docker-runner';
import { dockerOptions, type RunnerSite } from '../runner/select-runner';

export function buildRunnerImage(
  { configFile, site }: { configFile: ConfigFile; site: RunnerSite },
  params: Params<'lazy/system/build'>,
  { progress, signal }: Call,
): Promise<Result<'lazy/system/build'>> {
  const config = configFile.require();
  const type = config.runner.type === 'podman' ? 'podman' : 'docker';
  return buildImage(dockerOptions(site, config, type), params, progress, signal);
}
