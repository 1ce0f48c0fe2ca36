// This runs in the extension host.
import { Uri, workspace } from 'vscode';
import { onTestEnd, until } from './fixture';

/** Until the test ends. */
export async function addFolder(path: string) {
  await changeFolders(workspace.workspaceFolders!.length, 0, path);
  onTestEnd(() => removeFolder(path));
}

export async function removeFolder(path: string) {
  const index = workspace.workspaceFolders!.findIndex(({ uri }) => uri.fsPath === path);
  if (index !== -1) await changeFolders(index, 1);
}

/** VS Code refuses a change while the one before is under way. */
async function changeFolders(start: number, count: number, ...added: string[]) {
  const changed = new Promise((done) => {
    const listener = workspace.onDidChangeWorkspaceFolders(() => done(listener.dispose()));
  });
  const folders = added.map((path) => ({ uri: Uri.file(path) }));
  await until(() => workspace.updateWorkspaceFolders(start, count, ...folders));
  await changed;
}
