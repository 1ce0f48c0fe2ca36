import {
  commands,
  Disposable,
  EventEmitter,
  extensions,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  FileType,
  type Uri,
  workspace,
} from 'vscode';
import type { App } from '../../app';
import type { Project } from '../../connection/project';
import { mergeInputs } from '../../connection/task-changes';
import { projectCommand, taskCommand } from '../task-command';
import { outdates } from './page-changes';
import { pageAt } from './page-path';
import { readPage } from './read-page';
import { fromPageUri, PAGE_SCHEME, toPageUri } from './uris';

export function pageCommands(app: App): Disposable[] {
  return [
    registerPageFiles(app),
    taskCommand(app, 'lazy.showTask', 'all', async ({ project, task }) =>
      preview(toPageUri(project.root, { kind: 'task', task })),
    ),
    taskCommand(app, 'lazy.showCheck', 'all', async ({ project, task }) =>
      commands.executeCommand('vscode.open', toPageUri(project.root, { kind: 'check', task })),
    ),
    projectCommand(app, 'lazy.showForecast', async ({ root }) =>
      preview(toPageUri(root, { kind: 'forecast' })),
    ),
  ];
}

async function preview(uri: Uri): Promise<void> {
  // A busy new window may not know of the preview yet, and would show the Markdown's source.
  await extensions.getExtension('vscode.markdown-language-features')?.activate();
  await commands.executeCommand('vscode.openWith', uri, 'vscode.markdown.preview.editor');
}

/** Serves pages as read-only files, which the editor reads again when it is told of a change. */
function registerPageFiles(app: App): Disposable {
  const changed = new EventEmitter<FileChangeEvent[]>();
  let version = Date.now();
  const forecastInputs = new WeakMap<Project, string>();
  const refuse = (uri: Uri): never => {
    throw FileSystemError.NoPermissions(uri);
  };
  const stat = async (uri: Uri): Promise<FileStat> => {
    if (uri.path === '/') return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    if (pageAt(uri.path) === null) throw FileSystemError.FileNotFound(uri);
    const page = fromPageUri(app, uri);
    if (page?.kind !== 'artifact')
      return { type: FileType.File, ctime: 0, mtime: version, size: 0 };
    const { artifacts } = await app.projects
      .get(page.project)
      .call('lazy/artifacts/list', { task: page.task });
    const found = artifacts.find(({ id }) => id === page.id);
    if (found === undefined) throw FileSystemError.FileNotFound(uri);
    return { type: FileType.File, ctime: 0, mtime: Date.parse(found.at), size: found.size };
  };
  return Disposable.from(
    workspace.registerFileSystemProvider(
      PAGE_SCHEME,
      {
        onDidChangeFile: changed.event,
        watch: () => Disposable.from(),
        stat,
        readFile(uri) {
          const page = fromPageUri(app, uri);
          return page === null
            ? Buffer.from('The project of this page is not open in this window.')
            : readPage(app.projects.get(page.project), page);
        },
        readDirectory: () => [],
        createDirectory: refuse,
        writeFile: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isCaseSensitive: true, isReadonly: true },
    ),
    app.projects.onDidChange(({ project, changes }) => {
      version += 1;
      const inputs = mergeInputs(project);
      const hasNewInputs = inputs !== forecastInputs.get(project);
      forecastInputs.set(project, inputs);
      const outdated = workspace.textDocuments.filter(({ uri }) => {
        const page = fromPageUri(app, uri);
        if (page?.project !== project.root) return false;
        return (page.kind === 'forecast' && hasNewInputs) || outdates(changes, page, project.tasks);
      });
      changed.fire(outdated.map(({ uri }) => ({ type: FileChangeType.Changed, uri })));
    }),
    changed,
  );
}
