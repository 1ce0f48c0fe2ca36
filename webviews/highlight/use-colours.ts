import './highlight.css';
import { useEffect, useState } from 'preact/hooks';
import { BackgroundScript } from '../workers/background-script';
import type { LineColours, SourceLine } from './colours';
import { LANGUAGES } from './languages';
import type { HighlightRequest } from './tokenizer';

const MOST_LINES = 10_000;
const PATIENCE_MS = 60_000;

const worker = new BackgroundScript<HighlightRequest, LineColours[]>(
  'highlight-worker.js',
  PATIENCE_MS,
);
const sent = new Set<string>();

/** The colours of the first `count` lines, once they are known. Without them the text is plain. */
export function useColours(
  language: string | null,
  lines: readonly SourceLine[],
  count = lines.length,
): readonly LineColours[] | null {
  const [found, setFound] = useState<{ lines: unknown; colours: LineColours[] } | null>(null);
  const known = found?.lines === lines ? found.colours : null;
  const wanted = Math.min(count, MOST_LINES);
  useEffect(() => {
    if (language === null || wanted <= (known?.length ?? 0)) return undefined;
    const asking = new AbortController();
    worker
      .ask((isNew) => requestFor(language, lines.slice(0, wanted), isNew), asking.signal)
      .then(
        (colours) => asking.signal.aborted || setFound({ lines, colours }),
        // Plain text loses nothing that a review needs.
        (error: unknown) => asking.signal.aborted || console.warn('No highlighting:', error),
      );
    return () => asking.abort();
  }, [language, lines, wanted]);
  return known;
}

async function requestFor(
  language: string,
  lines: SourceLine[],
  isNewWorker: boolean,
): Promise<HighlightRequest> {
  if (isNewWorker) sent.clear();
  const missing = [...(LANGUAGES[language]?.embeds ?? []), language].filter((id) => !sent.has(id));
  const modules = await Promise.all(missing.flatMap((id) => LANGUAGES[id]?.load() ?? []));
  for (const id of missing) sent.add(id);
  return { language, lines, grammars: modules.flatMap((module) => module.default) };
}
