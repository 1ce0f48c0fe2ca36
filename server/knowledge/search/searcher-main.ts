import { messageOf, Refusal } from '../../../shared/refusal';
import { SearchIndex } from '../../store/search-index';
import { runQuery } from './run-query';
import type { SearcherAnswer, SearcherOrder } from './searcher';

let index: SearchIndex | undefined;

// The channel is all that keeps this process, so it ends with the daemon.
process.on('message', ({ driver, path, request }: SearcherOrder) => {
  let answer: SearcherAnswer;
  try {
    answer = { page: runQuery((index ??= new SearchIndex(driver, path)), request) };
  } catch (error) {
    answer =
      error instanceof Refusal ? { problem: error.toProblem() } : { fault: messageOf(error) };
  }
  process.send?.(answer);
});
