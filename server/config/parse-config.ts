import { oneLine } from '../../shared/plain-text';
import type { ConfigDiagnostic } from '../../shared/protocol/setup';
import { type Problem, Refusal } from '../../shared/refusal';
import { checkValues, type WrongValue } from './check-values';
import { type Guard, guardSlips } from './guard-slips';
import { dotted, type KeyPath, type TomlTable } from './key-path';
import { lineFinder } from './key-places';
import { nearestKey, sortKeys, unknownEntryKeys } from './known-keys';
import { profileDoubts } from './profile-doubts';
import { type Config, CONFIG_FILE_NAME } from './schema';
import { parseToml, type SyntaxFault } from './toml-syntax';

export interface ConfigError {
  /** Null when the fault is in the file as a whole. */
  key: string | null;
  line: number | null;
  message: string;
}

export interface ParsedConfig {
  document: TomlTable;
  /** The valid parts, over the defaults. */
  config: Config;
  setKeys: string[];
  /** Those that an unknown key was probably meant to set. */
  missedGuards: Guard[];
  errors: ConfigError[];
  warnings: string[];
  diagnostics: ConfigDiagnostic[];
}

/** More than a person reads, and few enough that finding their lines stays quick. */
const MOST_REPORTED = 50;
const WHY_AN_ERROR = 'As it is, work would go on without that guard.';
const WHY_A_MOUNT_ERROR = 'A mount takes type, source, name, target and readonly.';

export function parseConfig(text: string): ParsedConfig {
  const { document, fault } = parseToml(text);
  const { config, wrong } = checkValues(document);
  const keys = sortKeys(document);
  const setKeys = keys.set.map(dotted);
  const unknown = [
    keys.unknown,
    unknownEntryKeys(document, ['registries']),
    unknownEntryKeys(document, ['sidecars']),
    unknownEntryKeys(document, ['proxy', 'fallback']),
  ]
    .flatMap((paths): KeyPath[] => paths.slice(0, MOST_REPORTED))
    .map((path) => ({ path, slips: guardSlips(document, path, setKeys) }));
  const missed = unknown.flatMap(({ slips }) => slips).slice(0, MOST_REPORTED);
  const parsed = { document, config, setKeys, missedGuards: missed.map(({ guard }) => guard) };
  // Skipping a line changes what the others mean, so nothing else is reported beside it.
  if (fault !== null) return { ...parsed, ...reported([syntaxError(fault)], []) };

  const lineOf = lineFinder(text);
  const slips = missed.map(({ path, guard }) => ({
    path,
    message: `${describeUnknownKey(path, guard)} ${WHY_AN_ERROR}`,
  }));
  // A misspelt `readonly` would leave a folder of the user's open to writing.
  const mountSlips = unknownEntryKeys(document, ['mounts'])
    .slice(0, MOST_REPORTED)
    .map((path) => ({ path, message: `${describeUnknownKey(path)} ${WHY_A_MOUNT_ERROR}` }));
  const place = ({ path, message }: WrongValue): ConfigError => ({
    key: dotted(path),
    line: lineOf(path),
    message,
  });
  const errors = [...slips, ...mountSlips, ...wrong]
    .slice(0, MOST_REPORTED)
    .map(place)
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const strays = unknown
    .filter((key) => key.slips.length === 0)
    .map(({ path }) => ({ path, message: describeUnknownKey(path) }));
  const doubts = profileDoubts(document, config).flatMap((kind) => kind.slice(0, MOST_REPORTED));
  return { ...parsed, ...reported(errors, [...strays, ...doubts].map(place)) };
}

export function describeUnknownKey(path: KeyPath, nearest = nearestKey(path.map(String))): string {
  const hint = nearest === null ? '' : ` Did you mean ${nearest}?`;
  return oneLine(`unknown key ${dotted(path).slice(0, 200)}.${hint}`);
}

export function problemOfError({ line, message }: ConfigError, file: string): Problem {
  return {
    code: 'invalid_config',
    message: located(line, message),
    remedy: { next: `Correct ${CONFIG_FILE_NAME}; no restart is needed.`, files: [file] },
  };
}

/** One refusal for all of a file's errors, or null if it has none. */
export function refusalOf(problems: readonly Problem[]): Refusal | null {
  const [first] = problems;
  if (first === undefined) return null;
  const message = problems.map((problem) => problem.message).join('\n');
  return new Refusal('invalid_config', message, first.remedy);
}

function reported(
  errors: ConfigError[],
  warnings: ConfigError[],
): Pick<ParsedConfig, 'errors' | 'warnings' | 'diagnostics'> {
  const marked = (
    severity: ConfigDiagnostic['severity'],
    faults: ConfigError[],
  ): ConfigDiagnostic[] =>
    faults.map(({ line, message }) => ({ severity, line, message: oneLine(message) }));
  return {
    errors,
    warnings: warnings.map(({ line, message }) => located(line, message)),
    diagnostics: [...marked('error', errors), ...marked('warning', warnings)],
  };
}

function syntaxError({ line, key, cause }: SyntaxFault): ConfigError {
  const subject = key === null ? 'this' : `the line that sets ${key}`;
  return { key: null, line, message: `${subject} is not valid TOML: ${cause}.` };
}

function located(line: number | null, message: string): string {
  return `${CONFIG_FILE_NAME}${line === null ? '' : `, line ${line}`}: ${oneLine(message)}`;
}
