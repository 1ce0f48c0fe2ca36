import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { Project } from '../connection/project';
import { perform } from './perform';
import { type RefusalContext, showRefusal } from './refusal';

/**
 * Makes a call with its steps on show. Null after a refusal, which has been shown with its remedy,
 * or if the person would not give the passphrase.
 */
export async function runOperation<Name extends MethodName>(
  project: Project,
  title: string,
  method: Name,
  params: Input<Name>,
  context: RefusalContext = {},
): Promise<Result<Name> | null> {
  try {
    return await perform(project, title, method, params);
  } catch (error) {
    void showRefusal(project, error, context);
    return null;
  }
}

/** Runs work that may be repeated. A refusal is shown, with an offer to run it again. */
export async function attempt(project: Project, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    void showRefusal(project, error, { retry: () => attempt(project, work) });
  }
}
