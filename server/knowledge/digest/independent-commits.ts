import type { CommitId } from '../../../shared/ids';
import type { Digest } from '../../../shared/protocol/digest';
import type { ConfigFile } from '../../config/config-file';
import { detectDefaultBranch, detectRemote } from '../../git/detect';
import { periodCommits } from '../../git/period-commits';
import type { Repository } from '../../git/repository';
import type { Period } from '../../store/period-reads';
import type { Store } from '../../store/store';
import { isoTime } from '../../tasks/summary';

const MOST_BRANCHES = 50;
const MOST_EXAMINED = 5000;
const MOST_LISTED = 1000;

export interface DigestCollaborators {
  store: Store;
  repository: Repository;
  configFile: ConfigFile;
}

/**
 * Oldest first, each under the first branch that has it, which is the default one if that does. A
 * squash is known by its trailer, which outlives a rebase. One from another person's lazy names no
 * task here, and is listed, since nothing else in the report would show it.
 */
export async function independentCommits(
  { store, repository, configFile }: DigestCollaborators,
  period: Period,
): Promise<{ commits: Digest['commits']; isCut: boolean }> {
  const usual =
    configFile.read().config.git.default_branch ??
    (await detectDefaultBranch(repository, await detectRemote(repository)));
  const known: CommitId[] = [];
  const commits: Digest['commits'] = [];
  let isCut = false;
  for (const branch of new Set([usual, ...store.periods.targetsAt(period.until, MOST_BRANCHES)])) {
    const tip = await repository.branchTip(branch);
    if (tip === null) continue;
    const found = await periodCommits(repository, { tip, known }, period, MOST_EXAMINED);
    known.push(tip);
    const own = found.filter(({ tasks }) => !tasks.some((id) => store.periods.hasTask(id)));
    const listed = own.slice(0, MOST_LISTED - commits.length).reverse();
    isCut ||= found.length === MOST_EXAMINED || listed.length < own.length;
    for (const { id, subject, author, at } of listed) {
      commits.push({ id, branch, subject, author, at: isoTime(at) });
    }
  }
  return { commits, isCut };
}
