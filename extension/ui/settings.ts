import { ConfigurationTarget, workspace } from 'vscode';

/** Writes it where it is in force, since a workspace's value would hide a change to the user's. */
export function changeSetting(name: string, value: unknown): Thenable<void> {
  const settings = workspace.getConfiguration();
  const isLocal = settings.inspect(name)?.workspaceValue !== undefined;
  const target = isLocal ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  return settings.update(name, value, target);
}
