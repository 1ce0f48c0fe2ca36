import { ABOUT_CHARACTERS } from '../../../shared/prior-work';

/** English filler, and the words that any task has, whatever it is about. */
const COMMON = new Set(
  `about above after again all also always am an and another any anything are as at back be because
  been before being below between both but by can cannot could did do does doing don done down each
  either else etc even ever every everything few first for from had has have he her here him his how
  if in instead into is isn it its itself just last less let like ll many may me might more most much
  must my never next no nor not nothing now of off on once one only onto or other our out over own per
  please re same second shall she should since so some something still such than that the their them
  then there these they thing third this those three through to too two under until up upon us ve very
  via was way we well were what when where whether which while who whose why will with within without
  would yet you your
  add allow better broken bug change check clean code commit correct create current delete ensure
  exist feature file fix get give go handle implement improve issue keep line look made make move need
  new old problem project proper put refactor remove replace run see set show small support sure take
  task test try update use want work write`
    .split(/\s+/)
    .map(rootOf),
);

/** The words of a text that say what it is about, once each and in order. */
export function tellingWords(text: string, besides: readonly string[] = []): string[] {
  const seen = new Set(besides.map(rootOf));
  const words =
    text
      .slice(0, ABOUT_CHARACTERS)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]{2,}/gu) ?? [];
  return words.filter((word) => {
    const root = rootOf(word);
    if (COMMON.has(root) || seen.has(root) || !/\p{L}/u.test(word)) return false;
    seen.add(root);
    return true;
  });
}

/** Only so that two forms of a word do not count twice. The index has a real stemmer. */
function rootOf(word: string): string {
  return word.replace(/(?<=.{3})(?:ies|ied|ing|es|ed|s|e|y)$/, '');
}
