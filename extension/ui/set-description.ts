import type { TreeView } from 'vscode';

/** Sets the words beside a view's title. VS Code would send and draw the same ones again. */
export function setDescription(view: TreeView<unknown>, description: string | undefined): void {
  if (view.description !== description) view.description = description;
}
