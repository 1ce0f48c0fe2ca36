import type { BranchName } from '../../shared/ids';
import { branchRef } from './branch-name';
import type { Repository } from './repository';

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

export async function detectRemote(repo: Repository): Promise<string | null> {
  const settings = await repo.settings();
  const remotes = settings
    .namesIn('remote')
    .filter((name) => settings.get(`remote.${name}.url`) !== undefined);
  return remotes.includes('origin') ? 'origin' : (remotes[0] ?? null);
}

/** Goes by what is already on disk, and never asks the remote. */
export async function detectDefaultBranch(
  repo: Repository,
  remote: string | null,
): Promise<BranchName> {
  const git = await repo.git();
  const tracking = `refs/remotes/${remote ?? ''}/`;
  const patterns = ['refs/heads/', ...(remote === null ? [] : [`${tracking}HEAD`])];
  const output = await git.text(['for-each-ref', '--format=%(refname) %(symref)', ...patterns]);
  const refs = output.split('\n').map((line) => line.split(' '));

  // Git does not list a symbolic ref whose branch is gone.
  const remoteHead = refs.find(([name]) => name === `${tracking}HEAD`)?.[1];
  if (remoteHead?.startsWith(tracking)) return remoteHead.slice(tracking.length);

  const local = refs
    .flatMap(([name = '']) => (name.startsWith(branchRef('')) ? [shortName(name)] : []))
    .filter((branch) => !branch.startsWith('lazy/'));
  const configured = (await repo.settings()).get('init.defaultbranch');
  const preferred = configured === undefined ? USUAL_DEFAULTS : [configured, ...USUAL_DEFAULTS];
  const found = local.length === 1 ? local[0] : preferred.find((name) => local.includes(name));
  if (found !== undefined) return found;

  const current = await git.text(['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1] });
  return current === '' ? (local[0] ?? configured ?? 'main') : shortName(current);
}

function shortName(ref: string): BranchName {
  return ref.slice(branchRef('').length);
}
