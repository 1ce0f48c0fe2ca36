import { strictestToolRules } from './fallback-policy';
import { valueAt } from './key-path';
import type { ParsedConfig } from './parse-config';
import { type Config, defaultConfig } from './schema';
import { hostPattern } from './value-types';

/** An empty allowlist means any public host, so "no host" is a name that can never resolve. */
export const NO_HOST = 'nothing.invalid';

/**
 * What stands in for a file that has errors: the last good config, else the valid parts. A slip
 * must not open the network or unprotect a file, so those settings are taken at their strictest.
 * `file` is null when not even the text could be read.
 */
export function fallbackConfig(
  file: { text: string; parsed: ParsedConfig } | null,
  lastGood: Config | null,
): Config {
  const known = lastGood ?? file?.parsed.config ?? defaultConfig();
  const policy = { ...known.proxy.policy, ...strictestToolRules(file, lastGood) };
  const base = {
    ...known,
    proxy: { ...known.proxy, policy },
    permissions: { ...known.permissions, protected: widestProtection(file, lastGood) },
  };
  if (file === null) return withEgress(base, base.runner.network, [NO_HOST]);

  const { text, parsed } = file;
  const isNetworkUnclear =
    parsed.errors.some(({ key }) => key === 'runner.network') ||
    (/^[^#\n]*\bnetwork\W{1,9}none/im.test(text) && !parsed.setKeys.includes('runner.network'));
  const network =
    isNetworkUnclear || parsed.config.runner.network === 'none' ? 'none' : base.runner.network;
  const isAllowlistMeant =
    parsed.missedGuards.includes('proxy.policy.egress_allowlist') ||
    /^[^#\n]*\begress_allowlist\b/m.test(text);
  const allowlist = isAllowlistMeant ? writtenAllowlist(parsed) : policy.egress_allowlist;
  return withEgress(base, network, allowlist);
}

function widestProtection(
  file: { text: string; parsed: ParsedConfig } | null,
  lastGood: Config | null,
): string[] {
  const written = file?.parsed.config.permissions.protected ?? [];
  if (lastGood !== null) {
    // An exception counts only if the last good file had it too.
    const added = written.filter((pattern) => !pattern.startsWith('!'));
    return [...new Set([...lastGood.permissions.protected, ...added])];
  }
  const isUnclear =
    file === null ||
    file.parsed.missedGuards.includes('permissions.protected') ||
    (/^[^#\n]*\bprotected\b/m.test(file.text) &&
      file.parsed.errors.some(({ key }) => key === null || key.startsWith('permissions')));
  return isUnclear ? ['**'] : written;
}

function writtenAllowlist({ document, errors }: ParsedConfig): string[] {
  const written = valueAt(document, ['proxy', 'policy', 'egress_allowlist']);
  // After a syntax error, a list may be empty only because its lines were skipped.
  const isWholeFileRead = errors.every(({ key }) => key !== null);
  if (isWholeFileRead && Array.isArray(written) && written.length === 0) return [];
  const valid = [written].flat().flatMap((entry) => hostPattern.safeParse(entry).data ?? []);
  return valid.length > 0 ? valid : [NO_HOST];
}

function withEgress(base: Config, network: Config['runner']['network'], hosts: string[]): Config {
  return {
    ...base,
    runner: { ...base.runner, network },
    proxy: { ...base.proxy, policy: { ...base.proxy.policy, egress_allowlist: hosts } },
  };
}
