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
  return choosePlace(placeHolder, await branchesAndTasks(project, except));
}

export async function branchesAndTasks(project: Project, except?: string): Promise<PlaceItem[]> {
  const { branches } = await project.call('lazy/branches/list', {});
  const tasks = project.tasks.filter(({ code }) => code !== except);
  return [
    { label: 'Branches', kind: QuickPickItemKind.Separator },
    ...branches.flatMap(({ name, isRemote }) => (isRemote ? [] : localBranchItem(name))),
    { label: 'Tasks', kind: QuickPickItemKind.Separator },
    ...tasks.map(({ code, goal }) => ({ label: code, description: label(goal), name: code })),
  ];
}

/** Named in full, since a bare name could be taken for a task's code. */
export function localBranchItem(name: string): PlaceItem {
  return { ...branchItem({ name, isRemote: false }), name: `refs/heads/${name}` };
}

export function branchItem({ name, isRemote }: { name: string; isRemote: boolean }): PlaceItem {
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
