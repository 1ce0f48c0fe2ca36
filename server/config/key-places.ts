import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { type KeyPath, startsWith } from './key-path';

export type TableNode = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

/** Where a table or a value is written. */
export interface KeyPlace {
  path: KeyPath;
  node: TableNode | AST.TOMLContentNode;
}

/** The places in the order of the text, or none if the text is not TOML. */
export function keyPlaces(text: string): KeyPlace[] {
  const places: KeyPlace[] = [];
  const visit = (node: KeyPlace['node'], path: KeyPath): void => {
    places.push({ path, node });
    if (node.type === 'TOMLValue') return;
    if (node.type === 'TOMLArray') {
      node.elements.forEach((element, index) => visit(element, [...path, index]));
      return;
    }
    for (const child of node.body) {
      if (child.type === 'TOMLTable') visit(child, child.resolvedKey);
      else visit(child.value, [...path, ...keyParts(child)]);
    }
  };
  try {
    visit(parseTOML(text, { tomlVersion: 'latest' }).body[0], []);
  } catch (error) {
    // Syntax errors are reported by the parser that reads the values.
    if (!(error instanceof ParseError)) throw error;
  }
  return places;
}

export function keyParts(pair: AST.TOMLKeyValue): string[] {
  return pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
}

/** Looks up the line of a key or, for one that is missing, of the table that lacks it. */
export function lineFinder(text: string): (path: KeyPath) => number | null {
  let places: KeyPlace[] | undefined;
  return (path) => {
    places ??= keyPlaces(text);
    for (let length = path.length; length > 0; length--) {
      const wanted = path.slice(0, length);
      const place = places.find((candidate) => startsWith(candidate.path, wanted));
      if (place !== undefined) return place.node.loc.start.line;
    }
    return null;
  };
}
