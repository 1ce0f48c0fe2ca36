import type { LeftoverKind } from '../../../../shared/leftover-kinds';
import type { Leftover } from '../../../../shared/protocol/setup';
import { removeLeftovers, type Sweeper } from '../../../setup/clean-up';
import { containerSweeper, imageSweeper } from '../../../setup/engine-sweepers';
import { listLeftoverWorktrees, removeLeftoverWorktree } from '../../../tasks/leftover-worktrees';
import type { Services } from '../../services';
import type { Handlers } from '../dispatcher';

const SWEEPERS: Record<LeftoverKind, (services: Services) => Sweeper> = {
  worktrees: (services) => ({
    list: () => listLeftoverWorktrees(services),
    remove: (name) => removeLeftoverWorktree(services, name),
  }),
  images: imageSweeper,
  containers: containerSweeper,
};

export function findLeftovers(services: Services, kind: LeftoverKind): Promise<Leftover[]> {
  return SWEEPERS[kind](services).list();
}

export function leftoverHandlers(
  services: Services,
): Pick<Handlers, 'lazy/system/leftovers' | 'lazy/system/cleanUp'> {
  return {
    'lazy/system/leftovers': async ({ kind }) => ({
      leftovers: await findLeftovers(services, kind),
    }),
    // One at a time, or a second could take a half-removed folder for the files to keep.
    'lazy/system/cleanUp': ({ kind, ids }, call) =>
      services.queue.hold('leftovers', () => removeLeftovers(SWEEPERS[kind](services), ids, call)),
  };
}
