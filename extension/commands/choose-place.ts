import { type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';

export type PlaceItem = QuickPickItem & { name?: string };

/** Where a task is to land, named as the daemon takes it. `except` is the task itself. */
export async function chooseParent(
  project: Project,
  placeHolder: string,
  except?: string,
): Promise<string | undefined> {
  const { branches } = await project.call('lazy/branches/list', {});
  const tasks = project.tasks.filter(({ code }) => code !== except);
  return choosePlace(placeHolder, [
    { label: 'Branches', kind: QuickPickItemKind.Separator },
    // A bare name could be taken for a task's code.
    ...branches.flatMap(({ name, isRemote }) =>
      isRemote ? [] : { ...branchItem(name), name: `refs/heads/${name}` },
    ),
    { label: 'Tasks', kind: QuickPickItemKind.Separator },
    ...tasks.map(({ code, goal }) => ({ label: code, description: label(goal), name: code })),
  ]);
}

export function branchItem(name: string, isRemote = false): PlaceItem {
  return { label: `$(${isRemote ? 'cloud' : 'git-branch'}) ${label(name)}`, name };
}

/** One of `items`, or a name that the person types. */
export async function choosePlace(
  placeHolder: string,
  items: PlaceItem[],
  toType = 'a Name',
): Promise<string | undefined> {
  const other: PlaceItem = { label: `$(edit) Type ${toType}…`, alwaysShow: true };
  const picked = await window.showQuickPick([...items, other], { placeHolder });
  if (picked !== other) return picked?.name;
  const typed = await window.showInputBox({ prompt: placeHolder, ignoreFocusOut: true });
  return typed?.trim() === '' ? undefined : typed?.trim();
}
