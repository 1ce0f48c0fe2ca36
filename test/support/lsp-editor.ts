import type { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import type { CodeLens, Command, Diagnostic, InitializeResult } from 'vscode-languageserver';

export const WITH_LENSES = {
  textDocument: { codeLens: {} },
  workspace: { codeLens: { refreshSupport: true } },
};

export const fileUri = (path: string) => pathToFileURL(path).href;

/** A plain LSP client, which knows nothing of lazy. */
export function lspEditor(input: Readable, output: Writable) {
  const connection = createMessageConnection(input, output);
  const diagnostics = new Map<string, Diagnostic[]>();
  const heard = { refreshes: 0, others: [] as string[] };
  connection.onNotification('textDocument/publishDiagnostics', (news) => {
    diagnostics.set(news.uri, news.diagnostics);
  });
  connection.onNotification((method) => void heard.others.push(method));
  connection.onRequest('workspace/codeLens/refresh', () => void heard.refreshes++);
  connection.listen();
  onTestFinished(() => connection.dispose());

  const lenses = async (uri: string) =>
    (
      await connection.sendRequest<CodeLens[]>('textDocument/codeLens', { textDocument: { uri } })
    ).map(({ command }) => command!);
  const run = ({ command, arguments: given }: Command) =>
    connection.sendRequest('workspace/executeCommand', { command, arguments: given });

  return {
    connection,
    diagnostics,
    heard,
    lenses,
    run,

    async initialize(params: object = {}) {
      const result = await connection.sendRequest<InitializeResult>('initialize', {
        processId: null,
        rootUri: null,
        capabilities: WITH_LENSES,
        ...params,
      });
      await connection.sendNotification('initialized', {});
      return result;
    },

    open: (uri: string, text?: string) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri, languageId: 'plaintext', version: 1, text },
      }),
    edit: (uri: string, text: string) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: 2 },
        contentChanges: [{ text }],
      }),
    close: (uri: string) =>
      connection.sendNotification('textDocument/didClose', { textDocument: { uri } }),

    /** Each diagnostic as "LINE: MESSAGE", with lines counted from 1. */
    marks: (uri: string) =>
      diagnostics.get(uri)?.map(({ range, message }) => `${range.start.line + 1}: ${message}`),
    titles: async (uri: string) => (await lenses(uri)).map(({ title }) => title),
    click: async (uri: string, title: string) =>
      run((await lenses(uri)).find((lens) => lens.title === title)!),
  };
}
