import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Masker } from '../../../shared/masker';

/**
 * Arguments that name something or choose from a list. A value such as `production` must not keep
 * `config/production.yml` from being committed.
 */
const NOT_PROSE = new Set([
  'task_id',
  'item_id',
  'group',
  'path',
  'file',
  'files',
  'approved_files',
  'kind',
  'tier',
  'verdict',
  'severity',
]);

/** Masks a tool call's arguments before any tool sees them, so that none can store a value. */
export function maskCall(message: JSONRPCMessage, masker: Masker): JSONRPCMessage {
  if (!('method' in message) || message.method !== 'tools/call') return message;
  const masked = maskTexts(message.params?.arguments, masker);
  return { ...message, params: { ...message.params, arguments: masked } };
}

function maskTexts(value: unknown, masker: Masker): unknown {
  if (typeof value === 'string') return masker.text(value);
  if (Array.isArray(value)) return value.map((item) => maskTexts(item, masker));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      NOT_PROSE.has(key) ? item : maskTexts(item, masker),
    ]),
  );
}
