import type { Repository } from './repository';

export interface ListedBranch {
  /** A remote's branch has the remote's name in front. */
  name: string;
  isRemote: boolean;
}

/** Local and remote branches, the most recently changed first. */
export async function recentBranches(repo: Repository): Promise<ListedBranch[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['for-each-ref', '--sort=-committerdate', '--format=%(refname) %(symref)'],
    ...['refs/heads/', 'refs/remotes/'],
  ]);
  return output.split('\n').flatMap((line) => {
    // A symbolic ref, such as origin/HEAD, has a second word.
    const [, kind, name] = /^refs\/(heads|remotes)\/([^ ]+) ?$/.exec(line) ?? [];
    return name === undefined ? [] : { name, isRemote: kind === 'remotes' };
  });
}
