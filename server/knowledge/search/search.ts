import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { CommitRecorder } from './commit-recorder';
import type { Withheld } from './model-view';
import { parseQuery } from './parse';
import type { Searcher } from './searcher';

interface Collaborators {
  searcher: Searcher;
  commitRecorder: CommitRecorder;
}

export async function search(
  { searcher, commitRecorder }: Collaborators,
  params: Params<'lazy/search/query'>,
  { signal }: Pick<Call, 'signal'>,
  withheld?: Withheld,
): Promise<Result<'lazy/search/query'>> {
  const query = parseQuery(params.query, Date.now());
  const lacksOldCommits = (await commitRecorder.catchUp()) === 'more';
  const page = await searcher.run({ ...params, query, withheld }, signal);
  return lacksOldCommits ? { ...page, lacksOldCommits } : page;
}
