import { join, resolve } from 'node:path';
import { branchRef } from '../git/branch-name';
import { textAt } from '../git/disk';
import { toRepoPath } from '../git/raw-path';
import { expandHome, userGitFolder, type Settings } from '../git/settings';
import { includedPaths } from './include';
import { sparseConfig } from './registration';
import type { Site } from './site';

/** Where a container has the parts of its git view. */
export const VIEW_PATHS = {
  gitDir: '/lazy/git',
  private: '/lazy/git-private',
  objects: '/lazy/store/project/.git/objects',
} as const;

/** The settings that decide whether a file counts as changed. None of them can hold a secret. */
const COPIED_SETTINGS = ['filemode', 'symlinks', 'ignorecase', 'autocrlf', 'eol'];

/** Computes the pointer that git-lfs would, so that an untouched file does not look modified. */
const LFS_POINTER_SCRIPT = `file=$(mktemp) || exit 1
trap 'rm -f "$file"' EXIT
cat >"$file"
size=$(wc -c <"$file")
version='version https://git-lfs.github.com/spec/v1'
if [ "$size" -eq 0 ] || { [ "$size" -lt 1024 ] && grep -qxF "$version" "$file"; }; then
  cat "$file"
else
  printf '%s\\noid sha256:%s\\nsize %d\\n' "$version" "$(sha256sum <"$file" | cut -c1-64)" "$size"
fi
`;

/** The files that make the view a git dir, by their names in it. */
export function viewSetupFiles(site: Site, settings: Settings): Record<string, string | null> {
  const usesLfs = settings.namesIn('filter').includes('lfs');
  return {
    gitfile: `gitdir: ${VIEW_PATHS.gitDir}\n`,
    HEAD: `ref: ${branchRef(site.branch)}\n`,
    config: viewConfig(settings) + (usesLfs ? LFS_CONFIG : ''),
    'lfs-pointer.sh': usesLfs ? LFS_POINTER_SCRIPT : null,
  };
}

/** The rules that the host's git goes by, so that both see the same changes. */
export async function viewRuleFiles(site: Site): Promise<Record<string, string | null>> {
  const { repo } = site;
  const settings = await repo.settings();
  const userFile = (key: string, name: string): Promise<string | null> => {
    const configured = settings.get(key);
    if (configured === '') return Promise.resolve(null);
    const path = configured ?? join(userGitFolder(repo.baseGit), name);
    return textAt(resolve(repo.root, expandHome(repo.baseGit, path)));
  };
  const [userIgnore, userAttributes, exclude, attributes, sparse, shallow, included] =
    await Promise.all([
      userFile('core.excludesfile', 'ignore'),
      userFile('core.attributesfile', 'attributes'),
      textAt(join(repo.commonDir, 'info', 'exclude')),
      textAt(join(repo.commonDir, 'info', 'attributes')),
      textAt(join(site.gitDir, 'info', 'sparse-checkout')),
      textAt(join(repo.commonDir, 'shallow')),
      includedPaths(site),
    ]);
  const includedRules = included.map((path) => `/${toRepoPath(path).replace(/[\\*?[ ]/g, '\\$&')}`);
  return {
    'info/exclude': `${[userIgnore ?? '', exclude ?? '', ...includedRules].join('\n')}\n`,
    'info/attributes': attributes,
    'info/sparse-checkout': sparse,
    'user-attributes': userAttributes,
    shallow,
  };
}

const LFS_CONFIG = `[filter "lfs"]
\tclean = sh ${VIEW_PATHS.gitDir}/lfs-pointer.sh
[lfs]
\tstorage = ${VIEW_PATHS.private}/lfs
`;

function viewConfig(settings: Settings): string {
  const copied = COPIED_SETTINGS.flatMap((key) => {
    const value = settings.get(`core.${key}`) ?? '';
    return /^\w+$/.test(value) ? [`\t${key} = ${value}\n`] : [];
  });
  const format = settings.objectFormat;
  return [
    '[core]\n\trepositoryformatversion = 1\n\tbare = false\n',
    `\tattributesfile = ${VIEW_PATHS.gitDir}/user-attributes\n`,
    ...copied,
    sparseConfig(settings),
    format === 'sha1' ? '' : `[extensions]\n\tobjectformat = ${format}\n`,
    '[gc]\n\tauto = 0\n[submodule]\n\tactive = .\n',
  ].join('');
}
