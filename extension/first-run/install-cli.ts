import { dirname } from 'node:path';
import { env, window } from 'vscode';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { installLauncher, uninstallLauncher } from '../../server/client/cli-launcher';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { notice } from '../ui/untrusted-text';

/** The extension runs where the workspace is, so in a remote window the command goes there. */
export function installCli({ context }: App): void {
  if (process.platform === 'win32') {
    throw new Refusal('unsupported_platform', 'On Windows, lazy runs in WSL.', {
      next: 'Open your folder in a WSL window, and install the command there.',
    });
  }
  const { path, isOnPath, hiddenBy } = installLauncher(context.asAbsolutePath('dist'), process.env);
  const done = `Installed ${path}${env.remoteName === undefined ? '' : ' on the remote machine'}`;
  if (!isOnPath) {
    void offerPathLine(`${done}, but its folder is not on your PATH.`, path);
  } else if (hiddenBy !== null) {
    void offerPathLine(`${done}, but ${hiddenBy} comes before it on your PATH.`, path);
  } else {
    tell(`${done}. Run "lazy" in any terminal.`);
  }
}

export function uninstallCli(): void {
  const removed = uninstallLauncher(process.env);
  const outcome =
    removed.length > 0
      ? `Removed ${removed.join(' and ')}. Your tasks and credentials are as they were.`
      : "This extension has not installed the 'lazy' command, so nothing was removed.";
  tell(outcome);
}

async function offerPathLine(message: string, path: string): Promise<void> {
  const line = `export PATH=${shellQuote(dirname(path))}:"$PATH"`;
  const advice = `${message} Add this line to your shell's profile: ${line}`;
  if (await window.showWarningMessage(notice(advice), 'Copy Line'))
    await env.clipboard.writeText(line);
}
