import { createHash } from 'node:crypto';
import { Uri } from 'vscode';
import type { App } from '../../app';
import { type Page, pageAt, pagePath } from './page-path';

export const PAGE_SCHEME = 'lazy-page';

/** The project is in the authority, which a relative link on a page keeps. */
export function toPageUri(project: string, page: Page): Uri {
  return Uri.from({ scheme: PAGE_SCHEME, authority: authorityOf(project), path: pagePath(page) });
}

/** Null for any other address, and while the page's project is not open. */
export function fromPageUri(app: App, uri: Uri): (Page & { project: string }) | null {
  if (uri.scheme !== PAGE_SCHEME) return null;
  const project = app.projects.all.find(({ root }) => authorityOf(root) === uri.authority);
  const page = pageAt(uri.path);
  return project && page ? { ...page, project: project.root } : null;
}

function authorityOf(root: string): string {
  return createHash('sha256').update(root).digest('hex').slice(0, 12);
}
