import { commands, Disposable, EventEmitter, Uri, workspace } from 'vscode';
import { problemOf } from '../../shared/refusal';
import { touches } from '../connection/project';
import type { Projects } from '../connection/projects';
import { messagePage } from './inbox/inbox-rows';
import { problemMarkdown } from '../ui/markdown-text';
import { raisedPage } from './raised/raised-page';

const SCHEME = 'lazy-item';

/** A raised item or a system message, to be read in full. */
export type ItemPage = { root: string } & (
  | { kind: 'raised'; id: string }
  | { kind: 'message'; id: number }
);

export async function showPage({ kind, root, id }: ItemPage): Promise<void> {
  const path = `/${kind === 'raised' ? 'Raised item' : 'Message'} ${id}.md`;
  const uri = Uri.from({ scheme: SCHEME, path, query: JSON.stringify({ kind, root, id }) });
  await commands.executeCommand('markdown.showPreview', uri);
}

/** Serves the pages, and keeps those that are open current. */
export function registerPages(projects: Projects): Disposable[] {
  const changed = new EventEmitter<Uri>();
  return [
    Disposable.from(changed),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) =>
        contentOf(projects, uri).catch((error: unknown) => problemMarkdown(problemOf(error))),
    }),
    projects.onDidChange(({ changes }) => {
      if (!touches(changes, ['raised', 'message'])) return;
      for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }),
  ];
}

async function contentOf(projects: Projects, uri: Uri): Promise<string> {
  const page = JSON.parse(uri.query) as ItemPage;
  const project = projects.get(page.root);
  return page.kind === 'raised'
    ? raisedPage(await project.call('lazy/raised/get', { id: page.id }))
    : messagePage(await project.call('lazy/messages/get', { id: page.id }));
}
