import { commands, Disposable, type OutputChannel, window } from 'vscode';
import { plainText } from '../../shared/plain-text';

export const SHOW_LOG = 'lazy.showOperationLog';

let channel: OutputChannel | null = null;

/** Opens the output channel that keeps the steps and the output of this window's operations. */
export function registerOperationLog(): Disposable {
  const opened = window.createOutputChannel('lazy Operations', 'log');
  channel = opened;
  return Disposable.from(
    commands.registerCommand(SHOW_LOG, () => opened.show(true)),
    new Disposable(() => (channel = null)),
    opened,
  );
}

/** Never give it a call's params: they can hold a secret. */
export function logOperation(title: string, text: string): void {
  const time = new Date().toTimeString().slice(0, 8);
  channel?.appendLine(plainText(`${time} [${title}] ${text}`).trimEnd());
}
