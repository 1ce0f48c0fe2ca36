import { createShikiPrimitive, type LanguageRegistration } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { EncodedTokenMetadata, INITIAL } from 'shiki/textmate';
import { type Colour, type LineColours, SCOPES, type SourceLine } from './colours';

/** A longer line is data or minified code, and can take minutes. */
const LONGEST_LINE = 1000;
const COLOURS = Object.keys(SCOPES) as Colour[];

export interface HighlightRequest {
  language: string;
  /** Those that this worker has not been sent before. */
  grammars: LanguageRegistration[];
  lines: SourceLine[];
}

/** The theme's colours are only numbers for the classes, so the page's own theme decides the look. */
const code = (index: number): string => `#00000${index}`;
const shiki = createShikiPrimitive({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  langs: [],
  themes: [
    {
      name: 'classes',
      fg: code(0),
      bg: '#ffffff',
      settings: COLOURS.map((colour, index) => ({
        scope: SCOPES[colour].split(', '),
        settings: { foreground: code(index) },
      })),
    },
  ],
});

/** Follows both sides of a diff in one pass, and reads a shared line once while they agree. */
export function tokenize({ language, grammars, lines }: HighlightRequest): LineColours[] {
  shiki.loadLanguageSync(grammars);
  const { colorMap } = shiki.setTheme('classes');
  const grammar = shiki.getLanguage(language);
  let [before, after] = [INITIAL, INITIAL];
  return lines.map(({ text, kind = 'context', isAfterGap }) => {
    if (isAfterGap) [before, after] = [INITIAL, INITIAL];
    if (text.length > LONGEST_LINE) return [];
    const { tokens, ruleStack } = grammar.tokenizeLine2(text, kind === 'removed' ? before : after);
    if (kind === 'removed') before = ruleStack;
    else if (kind === 'context')
      before = before.equals(after) ? ruleStack : grammar.tokenizeLine2(text, before).ruleStack;
    if (kind !== 'removed') after = ruleStack;

    const colours: LineColours = [];
    for (let at = 0; at < tokens.length; at += 2) {
      const colour = colorMap[EncodedTokenMetadata.getForeground(tokens[at + 1] ?? 0)];
      const name = COLOURS[Number(colour?.slice(1))] ?? 'plain';
      if (colours.at(-1)?.[1] === name) colours.pop();
      colours.push([tokens[at + 2] ?? text.length, name]);
    }
    return colours;
  });
}
