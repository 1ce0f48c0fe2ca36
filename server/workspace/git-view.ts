import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, posix, resolve } from 'node:path';
import type { CommitId } from '../../shared/ids';
import { branchRef } from '../git/branch-name';
import { copyIndex, entryAt, namesIn, replaceFile, textAt } from '../git/disk';
import { errorCode } from '../home/error-code';
import { type LaunchSpec, type Mount, SANDBOX_PATHS } from '../runner/runner';
import { removeFolder } from './folder';
import type { Site } from './site';
import { VIEW_PATHS, viewRuleFiles, viewSetupFiles } from './view-files';
import { indexFile } from './worktree';

/**
 * Run in the container to make its index a copy of the host's. With the times kept, git neither
 * rereads every file nor misses an edit. Does nothing under the host runner.
 */
export const REFRESH_INDEX_COMMAND: readonly string[] = [
  'sh',
  '-c',
  '[ ! -f "$1" ] || { cp -p "$1" "$2.new" && mv -f "$2.new" "$2"; }',
  'refresh-index',
  `${VIEW_PATHS.gitDir}/host-index`,
  `${VIEW_PATHS.private}/index`,
];

/**
 * The container's git dir is read-only, so HEAD, refs, config and hooks cannot change. Its `index`
 * and `objects` are links into a private folder, which the host only ever makes and removes.
 */
export async function prepareView(site: Site, purpose: LaunchSpec['purpose']): Promise<Mount[]> {
  const mask = join(site.view, 'gitfile');
  const [privateFolder, alternates] = await Promise.all([
    freshPrivateFolder(site, purpose === 'agent' ? 'private-' : `${purpose}-`),
    alternateMounts(join(site.repo.commonDir, 'objects'), VIEW_PATHS.objects, 0),
    writeSetup(site),
  ]);
  const readOnly = (source: string, target: string): Mount => ({
    source,
    target,
    access: 'read-only',
  });
  return [
    readOnly(site.view, VIEW_PATHS.gitDir),
    { source: privateFolder, target: VIEW_PATHS.private, access: 'read-write' },
    readOnly(join(site.repo.commonDir, 'objects'), VIEW_PATHS.objects),
    ...[...alternates].map(([target, source]) => readOnly(source, target)),
    readOnly(mask, `${SANDBOX_PATHS.worktree}/.git`),
  ];
}

/** Brings the view's refs, rules and index up to date. Safe while a container is using it. */
export async function updateView(site: Site, head: CommitId): Promise<void> {
  const refs = { 'packed-refs': await sharedRefs(site), [branchRef(site.branch)]: `${head}\n` };
  await updateViewWith(site, refs);
}

/** The same with other refs, given as the files that hold them. */
export async function updateViewWith(site: Site, refs: Record<string, string>): Promise<void> {
  await writeFiles(site, { ...(await viewRuleFiles(site)), ...refs });
  const draft = join(site.view, `host-index.${randomUUID()}`);
  if ((await copyIndex(indexFile(site), draft)) === 'copied') {
    await rename(draft, join(site.view, 'host-index'));
  }
}

/** Every branch and tag, as the lines of a `packed-refs` file. */
export async function allRefs({ repo }: Site): Promise<string> {
  const { stdout } = await (
    await repo.git()
  ).run([
    ...['for-each-ref', '--format=%(objectname) %(refname)'],
    ...['refs/heads', 'refs/remotes', 'refs/tags'],
  ]);
  return stdout.toString();
}

/** The user's branches and tags, for `git diff main` and `git describe`, but no other task's. */
async function sharedRefs(site: Site): Promise<string> {
  const siblings = ` ${branchRef(`${posix.dirname(site.branch)}/`)}`;
  const lines = (await allRefs(site)).split(/(?<=\n)/);
  return lines.filter((line) => !line.includes(siblings)).join('');
}

async function writeSetup(site: Site): Promise<void> {
  await mkdir(join(site.view, 'refs'), { recursive: true });
  await Promise.all([
    writeFiles(site, viewSetupFiles(site, await site.repo.settings())),
    ...['index', 'objects'].map((name) =>
      symlink(`${VIEW_PATHS.private}/${name}`, join(site.view, name)).catch((error: unknown) => {
        if (errorCode(error) !== 'EEXIST') throw error;
      }),
    ),
  ]);
}

/** A null content removes the file. */
async function writeFiles(
  site: Site,
  files: Record<string, string | Buffer | null>,
): Promise<void> {
  await Promise.all(
    Object.entries(files).map(async ([name, content]) => {
      const file = join(site.view, name);
      if (content === null) return rm(file, { force: true });
      await mkdir(dirname(file), { recursive: true });
      return replaceFile(file, content);
    }),
  );
}

/** Never reused: an earlier container may have left links in its own. */
async function freshPrivateFolder(site: Site, prefix: string): Promise<string> {
  await mkdir(site.state, { recursive: true });
  const earlier = (await namesIn(site.state)).filter((name) => name.startsWith(prefix));
  await Promise.all(earlier.map((name) => removeFolder(join(site.state, name))));
  const folder = await mkdtemp(join(site.state, prefix));
  await mkdir(join(folder, 'objects', 'info'), { recursive: true });
  await writeFile(join(folder, 'objects', 'info', 'alternates'), `${VIEW_PATHS.objects}\n`);
  return folder;
}

const MAX_ALTERNATE_DEPTH = 5;

/** Host folders by their place in the container, which is where the store's own list points. */
async function alternateMounts(
  source: string,
  target: string,
  depth: number,
): Promise<Map<string, string>> {
  const mounts = new Map<string, string>();
  const list = depth < MAX_ALTERNATE_DEPTH && (await textAt(join(source, 'info', 'alternates')));
  for (const line of (list || '').split('\n')) {
    if (line === '' || line.startsWith('#')) continue;
    const [onHost, inside] = [resolve(source, line), posix.resolve(target, line)];
    if ((await entryAt(onHost)) === null) continue;
    mounts.set(inside, onHost);
    for (const mount of await alternateMounts(onHost, inside, depth + 1)) mounts.set(...mount);
  }
  return mounts;
}
