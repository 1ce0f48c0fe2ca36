/** Ctrl+Enter, or ⌘ Enter, which sends the form that is being typed in. */
export function isSendKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Enter' && (ctrlKey || metaKey);
}
