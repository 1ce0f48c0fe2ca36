import type { AST } from 'toml-eslint-parser';
import { dotted, startsWith } from './key-path';
import { type KeyPlace, keyParts, keyPlaces, type TableNode } from './key-places';

export type TomlLiteral = string | number | boolean | readonly string[];

export function tomlLiteral(value: TomlLiteral): string {
  if (typeof value === 'object') return `[${value.map(tomlLiteral).join(', ')}]`;
  // JSON's escapes are TOML's too, but JSON leaves DEL bare.
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}

/** Writes one value into valid TOML, and leaves every other character as it is. */
export function writeValue(text: string, path: readonly string[], value: TomlLiteral): string {
  const literal = tomlLiteral(value);
  const places = keyPlaces(text).filter((place) => startsWith(path, place.path));
  const existing = places.find((place) => place.path.length === path.length)?.node;
  if (existing !== undefined && existing.type !== 'TOMLTable') {
    return splice(text, existing.range, literal);
  }

  const holder = places.filter(isTablePlace).sort((a, b) => b.path.length - a.path.length)[0];
  const rest = path.slice(holder?.path.length);
  const pairs = [...(holder?.node.body ?? [])].filter((child) => child.type === 'TOMLKeyValue');
  const pair = `${dotted(rest)} = ${literal}`;
  if (holder?.node.type === 'TOMLInlineTable') return addInline(text, holder.node, pair);

  // A table that dotted keys have made cannot be given a header as well.
  const sibling = pairs.findLast((child) => keyParts(child)[0] === rest[0]);
  const anchor = rest.length === 1 ? (pairs.at(-1) ?? holder?.node) : sibling;
  if (anchor !== undefined) return addLineAfter(text, anchor.range[1], pair);

  const table = `[${dotted(path.slice(0, -1))}]\n${dotted(path.slice(-1))} = ${literal}\n`;
  if (text.trim() === '') return table;
  const gap = text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return text + gap + table;
}

function isTablePlace(place: KeyPlace): place is KeyPlace & { node: TableNode } {
  return place.node.type !== 'TOMLValue' && place.node.type !== 'TOMLArray';
}

function addInline(text: string, table: AST.TOMLInlineTable, pair: string): string {
  const end = table.body.at(-1)?.range[1];
  if (end === undefined) return splice(text, table.range, `{ ${pair} }`);
  return splice(text, [end, end], `, ${pair}`);
}

function addLineAfter(text: string, offset: number, line: string): string {
  const lineEnd = text.indexOf('\n', offset);
  if (lineEnd === -1) return `${text}\n${line}\n`;
  return splice(text, [lineEnd, lineEnd], `\n${line}`);
}

function splice(text: string, [start, end]: [number, number], inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
