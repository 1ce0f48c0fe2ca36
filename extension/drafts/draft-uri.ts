import { type Tab, TabInputText, type TextDocument, Uri, window, workspace } from 'vscode';
import { oneLine } from '../../shared/plain-text';
import type { Draft } from './draft-store';

export const DRAFT_SCHEME = 'lazy-draft';

/** The path is the tab's title. Menus tell the kinds apart by the query. */
export function toDraftUri({ id, kind, title }: Draft): Uri {
  const name = oneLine(title).replace(/[/\\]/g, ' ').slice(0, 60).trim();
  return Uri.from({ scheme: DRAFT_SCHEME, path: `/${name}.md`, query: `${kind}.${id}` });
}

export function draftIdOf(uri: Uri | undefined): string | null {
  if (uri?.scheme !== DRAFT_SCHEME) return null;
  return /^[\w-]+\.([\w-]+)$/.exec(uri.query)?.[1] ?? null;
}

export function draftIdOfTab(tab: Tab | undefined): string | null {
  return tab?.input instanceof TabInputText ? draftIdOf(tab.input.uri) : null;
}

export function documentOf(id: string): TextDocument | undefined {
  return workspace.textDocuments.find(({ uri }) => draftIdOf(uri) === id);
}

export function tabsOf(id: string): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => draftIdOfTab(tab) === id);
}
