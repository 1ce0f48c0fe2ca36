import { realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { commands, Range, Uri, window } from 'vscode';
import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';

const OPEN = 'Open File';
const CAUTION =
  'The agent wrote this file and those around it. Your extensions treat it as yours, and Git, a linter or a language server may run configuration that it finds there.';

/** Opens a file that an agent left in its worktree, once the person agrees. */
export async function openWorktreeFile(
  worktree: string,
  file: string,
  line?: number,
): Promise<boolean> {
  const name = oneLine(file);
  if (!(await isFileWithin(worktree, join(worktree, file)))) {
    const message = `${name} is deleted, is not a plain file, or links to outside the task's worktree.`;
    throw new Refusal('not_a_worktree_file', message, { next: `Look at it in ${worktree}.` });
  }
  const question = `Open ${name} from the task's worktree?`;
  if (!(await window.showWarningMessage(question, { modal: true, detail: CAUTION }, OPEN))) {
    return false;
  }
  const selection = line === undefined ? undefined : new Range(line - 1, 0, line - 1, 0);
  await commands.executeCommand('vscode.open', Uri.file(join(worktree, file)), { selection });
  return true;
}

async function isFileWithin(folder: string, path: string): Promise<boolean> {
  try {
    const real = await realpath(path);
    return real.startsWith((await realpath(folder)) + sep) && (await stat(real)).isFile();
  } catch {
    // It is gone, or a link that leads nowhere.
    return false;
  }
}
