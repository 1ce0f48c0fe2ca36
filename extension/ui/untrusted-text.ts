import { MarkdownString } from 'vscode';
import { oneLine, plainText } from '../../shared/plain-text';
import { withoutImages } from './safe-markdown';

/** For a label, a status bar item or a quick pick, where `$(name)` would draw an icon. */
export function label(text: string): string {
  return oneLine(text).replaceAll('$(', '$\u200b(');
}

/** For a notification or a progress message, where `[text](command:…)` would be a live link. */
export function notice(text: string): string {
  return label(text).replaceAll('](', ']\u200b(');
}

/** An agent's Markdown, with no command link, no HTML, and no image that a host could see fetched. */
export function markdown(text: string): MarkdownString {
  return new MarkdownString(withoutImages(plainText(text)));
}
