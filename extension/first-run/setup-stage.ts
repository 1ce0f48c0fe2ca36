import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findCheckout } from '../../server/client/find-checkout';

/** How far the most advanced of a window's folders has come. */
export type SetupStage = 'noFolder' | 'noRepository' | 'noConfig' | 'ready';

export function setupStage(folders: readonly string[]): SetupStage {
  if (folders.length === 0) return 'noFolder';
  const roots = repositoryRoots(folders);
  if (roots.length === 0) return 'noRepository';
  return roots.some(hasConfig) ? 'ready' : 'noConfig';
}

/** The repositories that hold the folders. It only reads, so it makes none of them a project. */
export function repositoryRoots(folders: readonly string[]): string[] {
  const roots = folders.flatMap((folder) => {
    try {
      return findCheckout(realpathSync(folder))?.root ?? [];
    } catch {
      // A folder that is gone or out of reach holds no repository that can be used.
      return [];
    }
  });
  return [...new Set(roots)];
}

export function configPath(root: string): string {
  return join(root, 'lazy.toml');
}

export function hasConfig(root: string): boolean {
  return existsSync(configPath(root));
}
