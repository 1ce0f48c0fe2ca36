import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { DURABLE } from './environment';
import { despiteOwnLocks } from './ref-locks';
import type { Repository } from './repository';

const FOLDER = 'lazy-accept';

/** Named for the commit too, so that each accept of a task has a tag of its own. Repeatable. */
export function tagAccept(repo: Repository, code: string, commit: CommitId): Promise<void> {
  const name = `${FOLDER}/${code}-${commit.slice(0, 7)}`;
  const ref = `refs/tags/${name}`;
  return despiteOwnLocks(`refs/tags/${FOLDER}/`, async () => {
    const tagged = await repo.resolve(ref);
    if (tagged === commit) return;
    if (tagged !== null) {
      throw new Refusal('tag_taken', `The tag ${name} already names another commit.`, {
        next: 'Delete or rename that tag. lazy keeps trying.',
        command: `git tag --delete ${shellQuote(name)}`,
      });
    }
    const git = (await repo.git()).with({ config: DURABLE });
    await git.run(['update-ref', ref, commit, '']);
  });
}
