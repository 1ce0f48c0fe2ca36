import type { Check } from '../../shared/protocol/setup';
import type { Config } from '../config/schema';
import { imageStatus, probeMounts } from '../runner/docker/docker-runner';
import { findEngine } from '../runner/docker/find-engine';
import { dockerOptions, hostRefusal, type RunnerSite } from '../runner/select-runner';
import { check, type Depth, ok, warning } from './finding';

let probesUnderWay = 0;

/** Whether a doctor has a container of its own, which belongs to no task. */
export function isProbing(): boolean {
  return probesUnderWay > 0;
}

export async function runnerChecks(
  site: RunnerSite,
  config: Config,
  depth: Depth,
): Promise<Check[]> {
  const { type, network } = config.runner;
  if (type === 'host') {
    const refusal = hostRefusal(config);
    if (refusal !== null) {
      return [{ name: 'runner', state: 'failed', detail: refusal.message, remedy: refusal.remedy }];
    }
    const remedy = {
      next: 'To sandbox them, use containers.',
      command: 'lazy config set runner.type docker',
    };
    const detail = 'Agents run on this machine, unsandboxed, with all the access that you have.';
    return [{ name: 'runner', ...warning(detail, remedy) }];
  }

  const engine = await check('engine', async () => {
    const found = await findEngine({ type, env: site.env });
    const detail = `${found.name}${found.rootless ? ', rootless' : ''}, at ${found.host}; network ${network}`;
    if (found.canPause) return ok(detail);
    return warning(
      `${detail}. It cannot pause containers, so lazy stops an agent's processes while it reads their files, which is weaker.`,
      { next: 'An engine on cgroup v2 can pause.' },
    );
  });
  if (engine.state === 'failed') return [engine];

  const options = dockerOptions(site, config, type);
  const image = await check('image', async () => {
    const { name, state } = await imageStatus(options);
    if (state === 'ready') return ok(name);
    return warning(`${name} is ${state}.`, {
      next: 'The next turn gets it ready, or you can do so now.',
      command: 'lazy system build',
      action: { title: 'Build the image', method: 'lazy/system/build', params: {} },
    });
  });
  if (image.state !== 'ok' || depth === 'quick') return [engine, image];

  const mounts = await check('mounts', async () => {
    probesUnderWay++;
    const probe = await probeMounts(options).finally(() => probesUnderWay--);
    if (probe.ok) return ok(probe.detail);
    const next = "Share lazy's home folder with the engine, or try another file-sharing mode.";
    return { state: 'failed', detail: probe.detail, remedy: { next } };
  });
  return [engine, image, mounts];
}
