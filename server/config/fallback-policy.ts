import { valueAt } from './key-path';
import type { ParsedConfig } from './parse-config';
import { type Config, defaultConfig } from './schema';
import { deniedGlob } from './value-types';

type ToolRules = Omit<Config['proxy']['policy'], 'egress_allowlist'>;

/** The rules for tools while the file has errors: it can tighten the last good ones, never ease them. */
export function strictestToolRules(
  file: { text: string; parsed: ParsedConfig } | null,
  lastGood: Config | null,
): ToolRules {
  const before = (lastGood ?? defaultConfig()).proxy.policy;
  const written = (file?.parsed.config ?? defaultConfig()).proxy.policy;
  const globs = [file && valueAt(file.parsed.document, ['proxy', 'policy', 'deny_path_globs'])]
    .flat()
    .flatMap((entry) => deniedGlob.safeParse(entry).data ?? []);
  const areGlobsUnknown =
    lastGood === null &&
    (file === null ||
      file.parsed.missedGuards.includes('proxy.policy.deny_path_globs') ||
      (/^[^#\n]*\bdeny_path_glob(?!s\s*=\s*\[\s*\])/m.test(file.text) &&
        written.deny_path_globs.length === 0));
  return {
    enforce: before.enforce || written.enforce,
    deny_secret_path_reads: before.deny_secret_path_reads || written.deny_secret_path_reads,
    connector_allowlist: before.connector_allowlist.filter((name) =>
      written.connector_allowlist.includes(name),
    ),
    deny_path_globs: areGlobsUnknown ? ['**'] : [...new Set([...before.deny_path_globs, ...globs])],
  };
}
