import { basename } from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { requireArtifactSize } from '../../shared/artifact-size';
import { messageOf, Refusal } from '../../shared/refusal';

export async function chooseLocalFiles(openLabel: string): Promise<Uri[]> {
  const defaultUri = workspace.workspaceFolders?.[0]?.uri;
  return (await window.showOpenDialog({ canSelectMany: true, openLabel, defaultUri })) ?? [];
}

/** The bytes of a file that is to become an artifact. */
export async function readLocalFile(uri: Uri): Promise<Uint8Array> {
  const name = basename(uri.path);
  try {
    requireArtifactSize(name, (await workspace.fs.stat(uri)).size);
    return await workspace.fs.readFile(uri);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('file_unreadable', `${name} cannot be read: ${messageOf(error)}`, {
      next: 'Choose a file that you can read.',
    });
  }
}

/** The files of a `text/uri-list`. */
export function parseUriList(list: string): Uri[] {
  return list
    .split(/\r?\n/)
    .filter((line) => /^(file|vscode-remote):/.test(line))
    .map((line) => Uri.parse(line));
}
