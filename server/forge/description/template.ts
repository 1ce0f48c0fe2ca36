import type { ForgeKind } from '../../../shared/forge';
import type { CommitId } from '../../../shared/ids';
import type { Repository } from '../../git/repository';

const NAME = 'pull_request_template.md';

/** In lower case, and in the order in which each forge looks. */
const PLACES: Record<ForgeKind, string[]> = {
  github: [`.github/${NAME}`, NAME, `docs/${NAME}`],
  gitlab: ['.gitlab/merge_request_templates/default.md'],
  gitea: [NAME, `.forgejo/${NAME}`, `.gitea/${NAME}`, `.github/${NAME}`, `docs/${NAME}`],
};

/** Gitea keeps a template's own name and labels there. */
const FRONT_MATTER = /^---\r?\n[^]*?\n---\r?\n/;

/** Empty if `commit` has none. Give the target's commit: the task's own copy is an agent's text. */
export async function readTemplate(
  repository: Repository,
  kind: ForgeKind,
  commit: CommitId,
): Promise<string> {
  const folders = PLACES[kind].map((place) => place.replace(/[^/]+$/, '') || '.');
  const git = await repository.git();
  const listing = await git.text(['ls-tree', '-z', '--name-only', commit, '--', ...folders]);
  const paths = listing.split('\0');
  for (const place of PLACES[kind]) {
    const path = paths.find((each) => each.toLowerCase() === place);
    const text = path === undefined ? null : await repository.readFile(commit, path);
    if (text !== null) return kind === 'gitea' ? text.replace(FRONT_MATTER, '') : text;
  }
  return '';
}
