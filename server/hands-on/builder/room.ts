import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call } from '../../../shared/call';
import { builderId } from '../../../shared/owner';
import type { Config } from '../../config/schema';
import type { Repository } from '../../git/repository';
import type { ProjectLayout } from '../../home/layout';
import type { Log } from '../../home/log';
import type { Environment } from '../../runner/environment';
import type { Environments } from '../../runner/environments';
import type { LaunchSpec, Runner } from '../../runner/runner';
import type { Store } from '../../store/store';
import { refreshIndex } from '../../turns/git-view';
import { BuilderCheckout } from '../../workspace/builder-checkout';
import { removeFolder } from '../../workspace/folder';

const SCRATCH_IN_CONTAINER = '/lazy/scratch';

export interface RoomCollaborators {
  store: Store;
  repository: Repository;
  layout: ProjectLayout;
  readers: Environments;
  runnerFor: (config: Config) => Runner;
  supervisor: string;
  log: Log;
}

export interface Room {
  environment: Environment;
  /** The scratch folder, as the builder sees it. */
  scratch: string;
  /** Brings the checkout and its branches up to date. Never rejects. */
  catchUp: () => Promise<void>;
}

interface Occasion extends Pick<Call, 'progress' | 'signal'> {
  conversation: number;
  config: Config;
}

/** Runs `work` in the environment of one conversation's builder, of which only the home lasts. */
export async function inBuilderRoom<T>(
  collaborators: RoomCollaborators,
  { conversation, config, progress, signal }: Occasion,
  work: (room: Room) => Promise<T>,
): Promise<T> {
  const { store, readers, runnerFor, log } = collaborators;
  const owner = builderId(conversation);
  const isOnHost = config.runner.type === 'host';
  const checkout = checkoutOf(collaborators, conversation);
  const runner = await runnerFor(config).prepare(progress, signal);
  if (!isOnHost) store.facts.set('engine_in_use', config.runner.type);

  const over = new AbortController();
  let caughtUp = Promise.resolve();
  try {
    progress({ kind: 'step', step: 'worktree', message: 'Checking out what is committed' });
    await checkout.fill(progress);
    const spec = await specOf(collaborators, conversation, checkout);
    await checkout.catchUp();
    if (!isOnHost) progress({ kind: 'step', step: 'container', message: 'Starting the container' });
    const { environment } = await readers.acquire({
      ...{ task: owner, runner, network: config.runner.network, idleTimeoutMs: 0, signal },
      spec: () => Promise.resolve(spec),
    });
    if (!isOnHost) await refreshIndex(environment, signal);

    const follow = async (): Promise<void> => {
      if (over.signal.aborted) return;
      if ((await checkout.catchUp()) && !isOnHost) await refreshIndex(environment, over.signal);
    };
    const catchUp = (): Promise<void> =>
      (caughtUp = caughtUp.then(follow).catch((error: unknown) => {
        if (!over.signal.aborted) log.error(`The checkout of ${owner} is out of date`, error);
      }));
    const scratch = isOnHost ? collaborators.layout.scratch : SCRATCH_IN_CONTAINER;
    return await work({ environment, scratch, catchUp });
  } finally {
    over.abort();
    await caughtUp;
    await readers
      .destroy(owner)
      .then(() => clearRoom(collaborators, conversation, 'all_but_home'))
      // The conversation stands, and a resume starts from nothing anyway.
      .catch((error: unknown) => log.error(`What ${owner} used was not removed`, error));
  }
}

/** The environment must be gone. */
export async function clearRoom(
  collaborators: RoomCollaborators,
  conversation: number,
  what: 'all' | 'all_but_home',
): Promise<void> {
  await checkoutOf(collaborators, conversation).remove();
  const folder = collaborators.layout.builderFolder(conversation);
  await removeFolder(what === 'all' ? folder : join(folder, 'cache'));
}

async function specOf(
  collaborators: RoomCollaborators,
  conversation: number,
  checkout: BuilderCheckout,
): Promise<LaunchSpec> {
  const { layout, supervisor } = collaborators;
  const folder = collaborators.layout.builderFolder(conversation);
  // Not the tasks' cache, through which it could change what they build.
  const [home, cache] = [join(folder, 'home'), join(folder, 'cache')];
  await Promise.all([home, cache, layout.scratch].map((each) => mkdir(each, { recursive: true })));
  return {
    ...{ project: layout.id, task: builderId(conversation), purpose: 'builder' },
    ...{ worktree: checkout.path, home, cache, supervisor },
    hideFromGit: (path) => checkout.hideFromGit(path),
    gitMounts: [
      ...(await checkout.gitMounts()),
      { source: layout.scratch, target: SCRATCH_IN_CONTAINER, access: 'read-write' },
    ],
  };
}

function checkoutOf(collaborators: RoomCollaborators, conversation: number): BuilderCheckout {
  const folder = join(collaborators.layout.builderFolder(conversation), 'checkout');
  return new BuilderCheckout(collaborators.repository, folder, conversation);
}
