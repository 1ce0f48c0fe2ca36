import { window } from 'vscode';
import { problemOf } from '../../shared/refusal';
import type { Project } from '../connection/project';
import { notice } from './untrusted-text';

/** Shows a refusal, or any other error, with its remedy as buttons. */
export async function showRefusal(project: Project | null, error: unknown): Promise<void> {
  const { message, remedy } = problemOf(error);
  const { action } = remedy;
  const buttons = action && project ? [action.title] : [];
  const chosen = await window.showErrorMessage(notice(`${message} ${remedy.next}`), ...buttons);
  if (chosen !== undefined && action)
    await (await project?.client())?.request(action.method, action.params);
}
