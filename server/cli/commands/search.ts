import type { SearchHit } from '../../../shared/protocol/search';
import { SEARCH_NOTE, SEARCH_SYNTAX } from '../../../shared/search-syntax';
import { renderHits } from '../output/search-text';
import type { Register, Session } from '../session';
import { wholeNumber } from './numbers';

const PAGE = 200;

export const searchCommand: Register = (program, action) => {
  program
    .command('search')
    .description('find what was said and done, in tasks, turns, commits, comments and more')
    .argument('<query...>', 'put it in single quotes if it has "phrases", (, # or >')
    .option('--fuzzy', 'also find words that are a typing mistake or two away')
    .option('--limit <count>', 'the most hits to show', wholeNumber, 20)
    .addHelpText('after', syntaxHelp)
    .action(action(search));
};

async function search(
  session: Session,
  words: string[],
  { fuzzy, limit }: { fuzzy?: boolean; limit: number },
): Promise<void> {
  const query = words.join(' ');
  const hits: SearchHit[] = [];
  const notes = new Set<string>();
  let cursor: string | undefined;
  do {
    const params = { query, fuzzy, cursor, limit: Math.min(PAGE, limit - hits.length) };
    const page = await session.call('lazy/search/query', params);
    hits.push(...page.items);
    if (page.lacksOldCommits)
      notes.add('Older commits are still being read, so some may be missing.');
    cursor = page.next ?? undefined;
  } while (cursor !== undefined && hits.length < limit);

  if (cursor !== undefined) notes.add('There are more hits. Raise --limit, or narrow the query.');
  if (hits.length === 0)
    notes.add(`Nothing found.${fuzzy ? '' : ' --fuzzy allows for typing mistakes.'}`);
  await session.print(hits, () => [...renderHits(hits), ...notes].join('\n\n'));
}

function syntaxHelp(): string {
  const width = Math.max(...SEARCH_SYNTAX.map(({ example }) => example.length));
  const rows = SEARCH_SYNTAX.map(
    ({ example, meaning }) => `  ${example.padEnd(width)}  ${meaning}`,
  );
  return ['', 'Queries:', ...rows, '', SEARCH_NOTE].join('\n');
}
