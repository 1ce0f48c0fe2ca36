import { commands, type Disposable } from 'vscode';
import { showRefusal } from './refusal';

/** Registers a command whose failure is shown with its remedy. */
export function registerCommand(
  id: `lazy.${string}`,
  run: (...args: never[]) => unknown,
): Disposable {
  return commands.registerCommand(id, async (...args: never[]) => {
    try {
      return await run(...args);
    } catch (error) {
      void showRefusal(null, error);
      return undefined;
    }
  });
}
