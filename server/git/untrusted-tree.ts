import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { filtersFromRoot } from './filters';
import type { Repository } from './repository';
import type { Git } from './run-git';
import { readSettings, type Settings } from './settings';

export interface UntrustedTree {
  gitDir: string;
  path: string;
  /** The user's own checkout of the same repository, where filters run. */
  filterRoot: string;
}

/** Git for a folder whose files, `.git` included, an agent may have written. None of them runs. */
export async function openUntrustedTree(
  repo: Repository,
  { gitDir, path, filterRoot }: UntrustedTree,
): Promise<{ git: Git; settings: Settings }> {
  const emptyFolder = join(repo.commonDir, 'lazy-empty');
  const plain = repo.baseGit.with({
    cwd: path,
    env: {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: path,
      // A download would start the user's ssh command or credential helper in this folder.
      GIT_ALLOW_PROTOCOL: 'none',
      LAZY_FILTER_ROOT: filterRoot,
      LAZY_EMPTY_FOLDER: emptyFolder,
    },
  });
  const [settings] = await Promise.all([
    settingsIn(repo, gitDir, plain),
    mkdir(emptyFolder, { recursive: true }),
  ]);
  const git = plain.with({
    config: {
      ...settings.hooksOff(),
      ...filtersFromRoot(settings),
      'core.ignoreStat': 'false',
      'core.safecrlf': 'false',
      // The index must be whole and in one file, since the container gets a copy of it.
      'core.splitIndex': 'false',
      'core.untrackedCache': 'false',
      'index.sparse': 'false',
    },
  });
  return { git, settings };
}

/** For the first checkout only: a partial clone downloads before it writes any file. */
export function allowingDownloads(git: Git): Git {
  return git.with({ env: { GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh' } });
}

/** The project's cached settings, unless this git dir can have others, such as another filter. */
async function settingsIn(repo: Repository, gitDir: string, git: Git): Promise<Settings> {
  const shared = await repo.settings();
  const isSame =
    dirname(gitDir) === join(repo.commonDir, 'worktrees') &&
    !shared.isOn('extensions.worktreeconfig') &&
    shared.namesIn('includeif').length === 0;
  return isSame ? shared : (await readSettings(git)).settings;
}
