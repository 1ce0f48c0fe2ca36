import { existsSync, realpathSync } from 'node:fs';
import { type LogOutputChannel, Uri, workspace } from 'vscode';
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  type StaticFeature,
} from 'vscode-languageclient/node';
import { URI_SCHEME } from '../../shared/diff-document';
import { withoutNeedlessText } from '../../shared/lsp-text';
import type { OpenChannel } from '../../server/client/channel';
import type { Project } from '../../server/client/project';
import type { InitializeResult } from '../../shared/wire';
import { lensesFor, teamUriConverters } from './team-addresses';
import { whyHover } from './why-hover';

/** One project's client. It serves one connection, and ends with its socket. */
class ProjectClient extends LanguageClient {
  /** Every daemon names the same commands, so the extension registers them once for all of them. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = 'registrationType' in feature ? feature.registrationType.method : null;
    if (method !== ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  /** A lost connection shows in the views, so the library's own pop-ups are not wanted. */
  override error(message: string, data?: unknown): void {
    if (message !== CLOSED) super.error(message, data, false);
  }
}

const CLOSED = 'The connection has closed.';

/** Carries LSP and lazy's own calls over the one socket. A team's project has no `location`. */
export function languageChannel(
  { root, location }: { root: string; location: Project | null },
  output: LogOutputChannel,
): OpenChannel {
  return (transports) => {
    // No file of this machine is sent to a team's server just for being open.
    const folders =
      location === null ? [] : [location.layout.worktrees, root, ...openedThroughLinks(root)];
    const serverRoot = (): string =>
      (client.initializeResult as InitializeResult | undefined)?.lazy.root ?? root;
    let initializationOptions: object = {};
    const connect = (): Promise<typeof transports & { detached: true }> =>
      Promise.resolve({ ...transports, detached: true });
    const client: ProjectClient = new ProjectClient('lazy', 'lazy', connect, {
      documentSelector: [
        { scheme: URI_SCHEME },
        ...folders.map((folder) => ({
          scheme: 'file',
          pattern: { baseUri: Uri.file(folder).toString(), pattern: '**' },
        })),
      ],
      initializationOptions: () => initializationOptions,
      initializationFailedHandler: () => false,
      outputChannel: output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, message: CLOSED, handled: true }),
      },
      uriConverters: location === null ? teamUriConverters(root, serverRoot) : undefined,
      middleware: {
        provideCodeLenses: lensesFor(root),
        provideHover: whyHover(root),
        sendNotification: (type, next, params) =>
          next(type, params && (withoutNeedlessText(params) as typeof params)),
      },
    });
    return {
      async initialize(options) {
        initializationOptions = options;
        await client.start();
        return client.initializeResult;
      },
      request: (method, params) => client.sendRequest(method, params),
      notify: (method, params) => client.sendNotification(method, params),
      onNotification: (method, listener) => void client.onNotification(method, listener),
    };
  };
}

/** A document's address keeps the links in its folder's path, and the project's root has none. */
function openedThroughLinks(root: string): string[] {
  return (workspace.workspaceFolders ?? [])
    .map(({ uri }) => uri.fsPath)
    .filter((path) => !`${path}/`.startsWith(`${root}/`) && existsSync(path))
    .filter((path) => `${realpathSync(path)}/`.startsWith(`${root}/`));
}
