import { oneLine } from '../../shared/plain-text';
import type { ConfigDiagnostic } from '../../shared/protocol/setup';
import { type Problem, Refusal } from '../../shared/refusal';
import { hasProfile, ignoresApi, lendsCredential } from '../agents/profiles';
import { checkValues } from './check-values';
import { type Guard, guardSlips } from './guard-slips';
import { dotted, type KeyPath, type TomlTable, valueAt } from './key-path';
import { lineFinder } from './key-places';
import { nearestKey, sortKeys, unknownEntryKeys } from './known-keys';
import { type Config, CONFIG_FILE_NAME, type ProfileConfig } from './schema';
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
const LOAN =
  'gets your "anthropic" credential, since the profile names none. Add credential = "anthropic" if you mean that, and otherwise "none" or another name.';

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
  const errors = [...slips, ...mountSlips, ...wrong]
    .slice(0, MOST_REPORTED)
    .map(({ path, message }) => ({ key: dotted(path), line: lineOf(path), message }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const warnings = unknown
    .filter((key) => key.slips.length === 0)
    .map(({ path }) => ({
      key: dotted(path),
      line: lineOf(path),
      message: describeUnknownKey(path),
    }));
  const doubts = (
    key: string,
    applies: (profile: ProfileConfig) => boolean,
    doubt: string,
  ): ConfigError[] =>
    Object.entries(config.agents)
      .filter(([, profile]) => applies(profile))
      .slice(0, MOST_REPORTED)
      .map(([name]) => ['agents', name, key])
      .map((path) => ({
        key: dotted(path),
        line: lineOf(path),
        message: `${dotted(path)} ${doubt}`,
      }));
  const loans = doubts('endpoint', lendsCredential, LOAN);
  const idle = doubts('api', ignoresApi, 'has no effect: only the pi harness has a choice of API.');
  const strays = strayFallbackAgents(document, config)
    .slice(0, MOST_REPORTED)
    .map(({ path, name }) => ({
      key: dotted(path),
      line: lineOf(path),
      message: `proxy.fallback.agents has "${name.slice(0, 200)}", which is no agent profile, so it gets no fallback.`,
    }));
  return { ...parsed, ...reported(errors, [...warnings, ...loans, ...idle, ...strays]) };
}

/** A profile that was dropped for a fault in its table has its own error. */
function strayFallbackAgents(
  document: TomlTable,
  config: Config,
): { path: KeyPath; name: string }[] {
  return config.proxy.fallback.flatMap(({ agents = [] }, index) =>
    agents
      .filter((name) => !hasProfile(config, name) && !valueAt(document, ['agents', name]))
      .map((name) => ({ path: ['proxy', 'fallback', index, 'agents'], name })),
  );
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
