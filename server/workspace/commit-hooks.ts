import { constants } from 'node:fs';
import { access, cp, mkdir, stat } from 'node:fs/promises';
import { isAbsolute, join, normalize, resolve } from 'node:path';
import { mapInBatches, namesIn } from '../git/disk';
import type { Repository } from '../git/repository';
import { removeFolder } from './folder';
import type { Site } from './site';
import { VIEW_PATHS } from './view-files';

const HOOKS = ['pre-commit', 'commit-msg'];
const VIEW_FOLDER = 'commit-hooks';

/**
 * Where the task's environment finds the repository's commit hooks, or null if there are none. A
 * relative folder is in the worktree, and only the environment looks into it.
 */
export async function offerCommitHooks(
  site: Site,
  isolation: 'container' | 'none',
): Promise<string | null> {
  const folder = await hooksFolder(site.repo);
  if (folder === null || !isAbsolute(folder)) return folder;
  const found = await Promise.all(HOOKS.map((name) => isExecutable(join(folder, name))));
  if (!found.includes(true)) return null;
  if (isolation === 'none') return folder;
  await copyHooks(folder, join(site.view, VIEW_FOLDER));
  return `${VIEW_PATHS.gitDir}/${VIEW_FOLDER}`;
}

async function hooksFolder(repo: Repository): Promise<string | null> {
  const args = ['config', '--show-scope', '--type=path', '-z', '--get-all', 'core.hooksPath'];
  const output = await repo.baseGit.text(args, { expect: [0, 1] });
  // The command's own value is the one with which lazy turns hooks off on the host.
  const configured = [...output.matchAll(/([^\0]*)\0([^\0]*)\0/g)]
    .filter(([, scope]) => scope !== 'command')
    .at(-1)?.[2];
  if (configured === undefined) return join(repo.commonDir, 'hooks');
  if (configured === '') return null;
  const path = normalize(configured).replace(/(?<=.)\/$/, '');
  return /^(\.\.|\.git)(\/|$)/.test(path) ? resolve(repo.root, path) : path;
}

/** A hook may load the files beside it, or run those in a folder such as `pre-commit.d`. */
async function copyHooks(source: string, target: string): Promise<void> {
  await removeFolder(target);
  await mkdir(target, { recursive: true });
  const names = (await namesIn(source)).filter((name) => !name.endsWith('.sample'));
  await mapInBatches(names, async (name) => {
    const isWanted = async (path: string): Promise<boolean> => {
      // A link that leads nowhere is nothing to git either.
      const entry = await stat(path).catch(() => null);
      if (entry === null) return false;
      return entry.isFile() || (entry.isDirectory() && HOOKS.some((h) => name.startsWith(h)));
    };
    const options = { recursive: true, dereference: true, filter: isWanted };
    if (await isWanted(join(source, name)))
      await cp(join(source, name), join(target, name), options);
  });
}

function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    // Git skips a hook that is missing or not executable.
    () => false,
  );
}
