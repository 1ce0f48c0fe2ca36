import { LIMITS } from './limits';

/** JSON can spell a character in six bytes. */
const MAX_CHARACTERS = LIMITS.protocolMessage / 8;

interface Synchronisation {
  textDocument?: { uri?: string; text?: string };
  contentChanges?: { text?: string }[];
}

/**
 * The params of a `didOpen` or a `didChange`, without a text that the daemon has no use for. It would
 * hang up on one that is too large.
 */
export function withoutNeedlessText(params: object): object {
  const { textDocument, contentChanges } = params as Synchronisation;
  const text = contentChanges?.at(-1)?.text ?? textDocument?.text;
  if (text === undefined) return params;
  if (textDocument?.uri?.startsWith('file:') && text.length <= MAX_CHARACTERS) return params;
  return {
    ...params,
    textDocument: { ...textDocument, text: undefined },
    contentChanges: contentChanges && [],
  };
}
