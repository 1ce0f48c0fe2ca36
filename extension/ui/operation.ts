import { ProgressLocation, window } from 'vscode';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { Project } from '../connection/project';
import { showRefusal } from './refusal';
import { notice } from './untrusted-text';

/** Makes a call with its steps on show. Null after a refusal, which has been shown with its remedy. */
export async function runOperation<Name extends MethodName>(
  project: Project,
  title: string,
  method: Name,
  params: Input<Name>,
): Promise<Result<Name> | null> {
  try {
    return await window.withProgress(
      { location: ProgressLocation.Notification, title: notice(title) },
      (progress) =>
        project.call(method, params, ({ message }) =>
          progress.report({ message: notice(message) }),
        ),
    );
  } catch (error) {
    void showRefusal(project, error);
    return null;
  }
}
