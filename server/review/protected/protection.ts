import { realpath } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import type { RepoPath } from '../../../shared/ids';
import { caFilePath } from '../../config/ca-file';
import type { Config } from '../../config/schema';
import { CONFIG_FILE_NAME, DEFAULT_DOCKERFILE } from '../../config/schema';
import type { Protection } from './violations';

/** A forge runs these with the repository's secrets as soon as they are pushed. */
const CI_DEFINITIONS: readonly RepoPath[] = [
  '.github/workflows',
  '.github/actions',
  '.gitea/workflows',
  '.forgejo/workflows',
  '.gitlab-ci.yml',
  '.gitlab/ci',
];

/** What the project's checkout says is protected. A task's own copy of lazy.toml has no say. */
export async function protectionOf(root: string, config: Config): Promise<Protection> {
  const named = [CONFIG_FILE_NAME, DEFAULT_DOCKERFILE, posix.normalize(config.docker.dockerfile)];
  // Whoever can add an authority can read what the daemon sends, credentials included.
  const { ca_file } = config.proxy;
  const caFile = ca_file === undefined ? null : relative(root, caFilePath(root, ca_file));
  if (caFile !== null && !caFile.startsWith('../')) named.push(caFile);
  if (config.remote.driver !== 'local') named.push(...CI_DEFINITIONS);
  const targets = await Promise.all(named.map((path) => linkTarget(root, path)));
  return { patterns: config.permissions.protected, always: [...new Set([...named, ...targets])] };
}

/** Those of the files that the daemon itself reads or builds from. */
export function ofTheHost({ always }: Protection): Protection {
  return { patterns: [], always: always.filter((path) => !CI_DEFINITIONS.includes(path)) };
}

/** If one of them is a link, the file that it leads to is the one that lazy reads. */
async function linkTarget(root: string, path: RepoPath): Promise<RepoPath> {
  try {
    return relative(await realpath(root), await realpath(join(root, path)));
  } catch {
    // What cannot be reached cannot be read as a setting either.
    return path;
  }
}
