import { window } from 'vscode';
import { notice } from './untrusted-text';

/** A password box. Undefined if it is dismissed. */
export async function askSecret(
  title: string,
  prompt: string,
  validate: (text: string) => string | null = () => null,
): Promise<string | undefined> {
  return window.showInputBox({
    title,
    prompt: notice(prompt),
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Type it, or press Escape.' : validate(text)),
  });
}

/** Says how something went, without waiting. Each offer is a button. */
export function tell(message: string, offers: Record<string, () => unknown> = {}): void {
  void window
    .showInformationMessage(notice(message), ...Object.keys(offers))
    .then((chosen) => (chosen === undefined ? undefined : offers[chosen]?.()));
}
