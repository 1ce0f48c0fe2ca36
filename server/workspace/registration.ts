import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { branchRef } from '../git/branch-name';
import { entryAt, textAt, unlessMissing } from '../git/disk';
import type { Settings } from '../git/settings';
import { removeFolder } from './folder';
import type { Site } from './site';

/**
 * Makes the worktree known to git, in the layout of gitrepository-layout(5). `git worktree add`
 * would cost four processes, pick the git dir's name itself and refuse a folder that has files.
 */
export async function registerWorktree(site: Site): Promise<void> {
  const { repo } = site;
  const settings = await repo.settings();
  // Built aside, since one half-written entry under `worktrees` makes many git commands fail.
  const draft = join(repo.commonDir, `lazy-new-worktree-${site.task}`);
  await mkdir(join(draft, 'info'), { recursive: true });
  await Promise.all([
    writeFile(join(draft, 'commondir'), '../..\n'),
    writeFile(join(draft, 'gitdir'), `${join(site.path, '.git')}\n`),
    writeFile(join(draft, 'HEAD'), `ref: ${branchRef(site.branch)}\n`),
    inheritSparseCheckout(site, settings, draft),
    mkdir(dirname(site.gitDir), { recursive: true }),
    rm(site.gitDir, { recursive: true, force: true }),
  ]);
  if (settings.usesReftable) await setHeadInReftable(site, draft);
  await rename(draft, site.gitDir);
}

/** Repeatable. The worktree's own files stay. */
export async function unregisterWorktree({ gitDir }: Site): Promise<void> {
  // This file goes first, since git skips an entry without it but trips over other partial ones.
  await rm(join(gitDir, 'gitdir'), { force: true });
  await removeFolder(gitDir);
}

/** Points the worktree and its git dir at each other again, after a move or an agent's meddling. */
export async function linkWorktree(site: Site): Promise<void> {
  const dotGit = join(site.path, '.git');
  const link = `gitdir: ${site.gitDir}\n`;
  const entry = await entryAt(dotGit);
  const isLinked =
    entry?.isFile() && entry.size === Buffer.byteLength(link) && (await textAt(dotGit)) === link;
  if (!isLinked) {
    if (entry?.isDirectory()) await rename(dotGit, join(site.state, `replaced-${randomUUID()}`));
    else if (entry !== null) await rm(dotGit);
    await writeFile(dotGit, link, { flag: 'wx' });
  }
  const backLink = join(site.gitDir, 'gitdir');
  if ((await textAt(backLink)) !== `${dotGit}\n`) await writeFile(backLink, `${dotGit}\n`);
}

/** The `[core]` lines that give another git dir the same kind of sparse checkout. */
export function sparseConfig(settings: Settings): string {
  return ['sparsecheckout', 'sparsecheckoutcone']
    .map((key) => `\t${key} = ${String(settings.isOn(`core.${key}`))}\n`)
    .join('');
}

async function inheritSparseCheckout(site: Site, settings: Settings, to: string): Promise<void> {
  if (!settings.isOn('core.sparsecheckout')) return;
  const patterns = join('info', 'sparse-checkout');
  await unlessMissing(copyFile(join(site.repo.rootGitDir(), patterns), join(to, patterns)));
  await writeFile(join(to, 'config.worktree'), `[core]\n${sparseConfig(settings)}`);
}

async function setHeadInReftable({ repo, branch }: Site, draft: string): Promise<void> {
  await writeFile(join(draft, 'HEAD'), 'ref: refs/heads/.invalid\n');
  await writeFile(join(draft, 'commondir'), '..\n');
  await mkdir(join(draft, 'reftable'), { recursive: true });
  const git = (await repo.git()).with({ env: { GIT_DIR: draft } });
  await git.run(['symbolic-ref', 'HEAD', branchRef(branch)]);
  await writeFile(join(draft, 'commondir'), '../..\n');
}
