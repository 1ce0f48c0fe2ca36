import { oneLine } from '../../../shared/plain-text';
import { standingOf } from '../egress/allowlist';
import { parseAuthority } from '../../home/destination';
import type { DenialEvent } from '../traffic';
import { targetsOf } from './call-targets';
import { coveringGlob } from './denied-globs';
import { shownPath } from './normal-path';
import { isSecretPath } from './secret-paths';
import type { Target } from './target';

/** The table `proxy.policy`. */
export interface PolicySettings {
  enforce: boolean;
  connector_allowlist: readonly string[];
  deny_secret_path_reads: boolean;
  deny_path_globs: readonly string[];
  egress_allowlist: readonly string[];
}

export interface ToolCall {
  /** With its namespace, if it has one: `mcp__SERVER__TOOL`. */
  name: string;
  /** An object, or text for a tool that takes free text. Anything else could not be parsed. */
  input: unknown;
}

export type Denial = Pick<DenialEvent, 'subject' | 'reason' | 'setting' | 'remedy'>;

const CONNECTOR = /(?:^|__|\.)mcp__claude_ai_/i;
/** These stay in the container, and to list one would open the machine's own ports to it. */
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|::1)$/;
const LONGEST_SHOWN = 200;

/** Why a call may not run, or null if it may. */
export function denialOf({ name, input }: ToolCall, settings: PolicySettings): Denial | null {
  if (!settings.enforce) return null;
  const tool = shown(name) || 'A tool';
  if (CONNECTOR.test(name) && !settings.connector_allowlist.includes(name)) {
    return {
      subject: tool,
      reason: `${tool} is a connector inherited from the model account, and is not listed.`,
      ...change('connector_allowlist', `Add "${tool}" to`),
    };
  }
  const isArguments = typeof input === 'object' && input !== null && !Array.isArray(input);
  if (name === '' || !(isArguments || typeof input === 'string')) return unreadable(tool);
  for (const target of targetsOf(name, input)) {
    const denial = denialOfTarget(tool, target, settings);
    if (denial !== null) return denial;
  }
  return null;
}

/** What the agent is told. */
export function explanationOf({ reason, setting }: Denial): string {
  const next =
    setting === null
      ? 'Make the call again, with well-formed and shorter arguments.'
      : `Only a person can allow it, with ${setting}. Do not try another way to the same thing; carry on without it, and say so if the task needs it.`;
  return `lazy's policy denied this call, and it did not run. ${reason} ${next}`;
}

function denialOfTarget(tool: string, target: Target, settings: PolicySettings): Denial | null {
  if (target.kind === 'unreadable') return unreadable(tool);
  if (target.kind === 'fetch') return denialOfFetch(tool, target.url, settings.egress_allowlist);
  if (settings.deny_secret_path_reads && isSecretPath(target.path, target.kind)) {
    const path = shown(shownPath(target.path));
    return {
      subject: `${tool} ${path}`,
      reason: `${path} is a path that holds secrets.`,
      setting: 'proxy.policy.deny_secret_path_reads',
      remedy: 'Set proxy.policy.deny_secret_path_reads = false in lazy.toml.',
    };
  }
  const glob = coveringGlob(target.path, settings.deny_path_globs);
  if (glob === null) return null;
  const path = shown(shownPath(target.path));
  return {
    subject: `${tool} ${path}`,
    reason: `${path} matches the denied pattern "${glob}".`,
    ...change('deny_path_globs', `Remove "${glob}" from`),
  };
}

export function denialOfFetch(
  tool: string,
  written: string,
  allowlist: readonly string[],
): Denial | null {
  if (allowlist.length === 0 || written === 'about:blank') return null;
  const address = written.includes('://') ? written : `https://${written}`;
  const url = URL.canParse(address) ? new URL(address) : null;
  const host = parseAuthority(url?.hostname ?? '')?.host;
  if (url === null || host === undefined) return unreadable(tool);
  const port = Number(url.port || (url.protocol === 'http:' ? 80 : 443));
  if (LOOPBACK.test(host) || standingOf({ host, port }, allowlist) !== 'unlisted') return null;
  return {
    subject: `${tool} ${host}`,
    reason: `${host} is not among the hosts that may be reached.`,
    ...change('egress_allowlist', `Add "${host}" to`),
  };
}

function unreadable(tool: string): Denial {
  const reason = 'The call could not be parsed, so it could not be judged.';
  return { subject: tool, reason, setting: null, remedy: null };
}

function change(key: keyof PolicySettings, how: string): Pick<Denial, 'setting' | 'remedy'> {
  return { setting: `proxy.policy.${key}`, remedy: `${how} proxy.policy.${key} in lazy.toml.` };
}

/** A model wrote it. A tool may take an address for a path, and its user or query may be secret. */
function shown(text: string): string {
  const line = oneLine(text.slice(-LONGEST_SHOWN * 10));
  const safe = /\w:\//.test(line) ? (line.split(/[?#]/)[0]?.split('/').at(-1) ?? '') : line;
  return safe.length > LONGEST_SHOWN ? `…${safe.slice(-LONGEST_SHOWN)}` : safe;
}
