import { once } from 'node:events';
import { paint } from '../output/style';
import type { Session } from '../session';
import { diffLines, fileFacts, fileTitle, prose, rule } from './card-text';
import type { Card } from './cards';
import { hunksOf, type Review } from './review';

/** Writes cards one after another, reading each file's hunks only when it gets there. */
export async function printCards(
  session: Session,
  review: Review,
  cards: readonly Card[],
  output: NodeJS.WriteStream,
): Promise<void> {
  const columns = output.columns || 80;
  const write = async (text: string): Promise<void> => {
    if (!output.write(`${text}\n`)) await once(output, 'drain');
  };
  for (const card of cards) {
    if (card.kind === 'prose') {
      await write(`\n${rule(card.title, columns)}`);
      await write(prose(card.text, output.isTTY ? columns : Infinity));
      continue;
    }
    await write(`\n${rule(fileTitle(card.file), columns, fileFacts(card.file))}`);
    for (const [index, hunk] of (await hunksOf(session, review, card.file)).entries()) {
      if (index > 0 && !hunk.continued) await write(paint('dim', '      ⋮'));
      await write(diffLines(hunk.lines));
    }
  }
}
