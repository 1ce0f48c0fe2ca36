import type { RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { READING_KINDS } from '../../../shared/turn';
import type { TurnLaunch } from '../harness';
import type { PermissionRequest, ToolCall } from './messages';

const READING_TOOLS = ['read', 'search', 'think', 'fetch'];

/** The policy knows tools by name, and an agent's own names are anyone's guess. */
const NAMES_OF_KINDS = new Map([
  ['read', 'Read'],
  ['search', 'Grep'],
  ['edit', 'Edit'],
  ['delete', 'Edit'],
  ['move', 'Edit'],
  ['execute', 'Bash'],
  ['fetch', 'WebFetch'],
]);

/** However an agent spells the server's name in front of them. */
const LAZY_TOOL = /^(?:(?:mcp[\W_]+)?lazy[\W_]+)?(lazy_[a-z_]+)(?:$|[\s:(])/i;

/** Why a call that the agent asks about may not run, or null if it may. */
export function whyRefused({ kind, judge }: TurnLaunch, call: ToolCall): string | null {
  const toolKind = call.kind ?? 'other';
  const ownName = call.name ?? call.title ?? 'tool';
  // lazy's server offers a reading turn nothing that writes.
  const lazyTool = toolKind === 'other' ? LAZY_TOOL.exec(ownName)?.[1] : undefined;
  const isReading = lazyTool !== undefined || READING_TOOLS.includes(toolKind);
  if (READING_KINDS.includes(kind) && !isReading) return 'This turn only reads.';

  const name = lazyTool ? `mcp__lazy__${lazyTool}` : (NAMES_OF_KINDS.get(toolKind) ?? ownName);
  const paths = [...(call.locations ?? []), ...(call.content ?? [])].flatMap(
    ({ path }) => path ?? [],
  );
  // Some agents give a command or an address only as the title.
  const titled = {
    ...(toolKind === 'execute' && { command: call.title }),
    ...(toolKind === 'fetch' && { url: /https?:\/\/\S+/.exec(call.title ?? '')?.[0] }),
  };
  const input = { ...titled, ...call.rawInput };
  for (const each of [input, ...paths.map((path) => ({ ...input, file_path: path }))]) {
    const reason = judge?.({ name, input: each }) ?? null;
    if (reason !== null) return reason;
  }
  return null;
}

/** "Once" comes first, or the agent would remember the answer and stop asking. */
export function answerWith(
  { options }: PermissionRequest,
  decision: 'allow' | 'reject',
): RequestPermissionResponse {
  const chosen =
    options.find(({ kind }) => kind === `${decision}_once`) ??
    options.find(({ kind }) => kind === `${decision}_always`);
  return {
    outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' },
  };
}
