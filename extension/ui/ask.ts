import { window } from 'vscode';
import { problemOf, problemText } from '../../shared/refusal';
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

/** For a box's `validateInput`: what `check` refuses the text with. */
export function faultOf(check: () => unknown): string | null {
  try {
    check();
    return null;
  } catch (error) {
    return problemText(problemOf(error));
  }
}

/** Says how something went, without waiting. Each offer is a button. */
export function tell(message: string, offers: Record<string, () => unknown> = {}): void {
  void window
    .showInformationMessage(notice(message), ...Object.keys(offers))
    .then((chosen) => (chosen === undefined ? undefined : offers[chosen]?.()));
}
