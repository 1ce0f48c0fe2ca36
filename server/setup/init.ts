import { writeFile } from 'node:fs/promises';
import type { Params, Result } from '../../shared/protocol/methods';
import type { Detection } from '../../shared/protocol/setup';
import { type Problem, Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import { proposeSetup } from '../config/setup-proposal';
import { renderInitialConfig } from '../config/template';
import { detectDefaultBranch, detectRemote } from '../git/detect';
import { detectForge } from '../git/forge-address';
import type { Repository } from '../git/repository';
import { errorCode } from '../home/error-code';
import { findEngine } from '../runner/docker/find-engine';
import type { RunnerSite } from '../runner/select-runner';
import type { Store } from '../store/store';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  repository: Repository;
  site: RunnerSite;
}

export async function detectProject({
  configFile,
  repository,
  site,
}: Collaborators): Promise<Detection> {
  const problems: Problem[] = [];
  const noteRefusal = (error: unknown): null => {
    if (!(error instanceof Refusal)) throw error;
    problems.push(error.toProblem());
    return null;
  };
  const { exists, config } = configFile.read();
  const { type } = config.runner;
  const remote = await detectRemote(repository);
  const [defaultBranch, forge, setup, engine] = await Promise.all([
    detectDefaultBranch(repository, remote),
    detectForge(repository, remote),
    proposeSetup(repository.root),
    type === 'host' ? null : findEngine({ type, env: site.env }).catch(noteRefusal),
    repository.requireUsable().catch(noteRefusal),
  ]);
  return {
    path: configFile.path,
    exists,
    defaultBranch,
    remote,
    forge,
    engine: engine?.name ?? null,
    runner: engine?.flavour ?? 'docker',
    setup,
    problems,
  };
}

export async function initProject(
  collaborators: Collaborators,
  params: Params<'lazy/config/init'>,
): Promise<Result<'lazy/config/init'>> {
  const found = await detectProject(collaborators);
  const setup = params.setup === 'proposed' ? found.setup : null;
  try {
    await writeFile(found.path, renderInitialConfig({ ...found, setup }), { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return { ...found, exists: true, written: false };
    throw new Refusal(
      'config_unwritable',
      `lazy cannot write ${found.path} (${errorCode(error) ?? 'unknown error'}).`,
      {
        next: "Check that the project's folder is writable and its disk has room.",
        files: [found.path],
      },
    );
  }
  collaborators.store.announce({ area: 'config', task: null });
  return { ...found, setup, exists: true, written: true };
}
