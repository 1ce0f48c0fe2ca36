import type { RepoPath } from '../../../shared/ids';

const FILES_LISTED = 100;

/** In JSON's quotes, so that no name can break out of its line in a prompt. */
export function quotedName(path: RepoPath): string {
  return JSON.stringify(path);
}

/** A Markdown list of bounded length. */
export function bulletList(lines: readonly string[]): string {
  const rest = lines.length - FILES_LISTED;
  const shown = [...lines.slice(0, FILES_LISTED), ...(rest > 0 ? [`and ${rest} more`] : [])];
  return shown.map((line) => `- ${line}`).join('\n');
}
