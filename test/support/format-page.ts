import { format } from 'oxfmt';
import settings from '../../.oxfmtrc.json';

/** A generated page of the docs, as `npm run format` would leave it. */
export async function formatPage(markdown: string) {
  const { printWidth, singleQuote } = settings;
  const { code, errors } = await format('page.md', markdown, { printWidth, singleQuote });
  if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join('\n'));
  return code;
}
