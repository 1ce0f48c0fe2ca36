import { commands } from 'vscode';

const known = new Map<string, string>();

/** Sets a key that menus and welcome views ask about. The same value again is not sent. */
export function setContext(key: string, value: boolean | string | readonly string[]): void {
  const text = JSON.stringify(value);
  if (known.get(key) === text) return;
  known.set(key, text);
  void commands.executeCommand('setContext', key, value);
}
