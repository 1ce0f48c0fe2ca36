import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type {
  InitializeParams,
  InitializeResult,
  PublishDiagnosticsParams,
} from 'vscode-languageserver';
import { withoutNeedlessText } from '../../shared/lsp-text';
import { oneLine } from '../../shared/plain-text';
import { messageOf, type Problem, problemOf } from '../../shared/refusal';
import { REFUSAL_CODE, type RefusalData } from '../../shared/wire';
import type { Channel } from '../../shared/protocol-client';
import { channelOver, connectionOver, type Transports } from './channel';
import { type ConnectionState, DaemonLink } from './daemon-link';
import type { Project } from './project';

const PUBLISH = 'textDocument/publishDiagnostics';
const HOVER = 'textDocument/hover';
const REFRESH = 'workspace/codeLens/refresh';
/** Editors ask these unprompted, so with no daemon the answer is "none" and not an error. */
const LISTS = ['textDocument/codeLens', 'textDocument/codeAction'];

export interface RelayOptions {
  input: Readable;
  output: Writable;
  bundles: string;
  env: NodeJS.ProcessEnv;
  offersHovers: boolean;
  /** For the editor's log. */
  report: (line: string) => void;
  /** `root` is the folder that the editor has named, if any. */
  locate: (root: string | null) => Project;
}

interface AboutDocument {
  textDocument?: { uri?: string; text?: string };
  contentChanges?: { text?: string }[];
}

/** Serves an editor from its project's daemon until the editor leaves. Gives the exit code. */
export function relayLsp(options: RelayOptions): Promise<number> {
  return new Promise((resolve) => new Relay(options, resolve).listen());
}

/** The editor sees one server, however often the daemon behind it is replaced. */
class Relay {
  private readonly editor: MessageConnection;
  private link: DaemonLink | null = null;
  /** The last connection to shake hands, and its answer. */
  private greeted: { connection: MessageConnection; result: unknown } | null = null;
  private daemon: MessageConnection | null = null;
  /** The open documents, to be opened again with the next daemon. */
  private readonly texts = new Map<string, string | undefined>();
  private readonly marked = new Set<string>();
  private refreshesLenses = false;
  private isShutDown = false;

  constructor(
    private readonly options: RelayOptions,
    private readonly onEnd: (status: number) => void,
  ) {
    const { input, output } = options;
    this.editor = createMessageConnection(
      new StreamMessageReader(input),
      new StreamMessageWriter(output),
    );
  }

  listen(): void {
    const { editor } = this;
    editor.onRequest((method, params, token) => this.answer(method, params, token));
    editor.onNotification((method, params) => this.notice(method, params));
    editor.onError(([error]) => this.options.report(`A message was dropped: ${error.message}`));
    editor.onClose(() => this.end(0));
    // A file on stdin ends, and never closes.
    this.options.input.once('end', () => this.end(0));
    editor.listen();
  }

  private async answer(
    method: string,
    params: unknown,
    token: CancellationToken,
  ): Promise<unknown> {
    if (method === 'initialize') return this.initialize(params ?? {});
    if (method === 'shutdown') {
      this.isShutDown = true;
      return null;
    }
    if (this.link === null) {
      throw new ResponseError(ErrorCodes.ServerNotInitialized, 'Send initialize first.');
    }
    try {
      if (this.daemon === null) await this.link.client();
      return await this.daemon?.sendRequest(method, params ?? {}, token);
    } catch (error) {
      const data = error instanceof ResponseError ? (error.data as RefusalData | undefined) : null;
      if (error instanceof ResponseError && data?.remedy) {
        throw spelledOut({ ...data, message: error.message }, error.code);
      }
      if (LISTS.includes(method)) return [];
      if (method === HOVER) return null;
      throw error instanceof ResponseError ? error : spelledOut(problemOf(error));
    }
  }

  private async initialize(params: Partial<InitializeParams>): Promise<unknown> {
    if (this.link !== null) {
      throw new ResponseError(ErrorCodes.InvalidRequest, 'initialize is sent once.');
    }
    const { bundles, env, report, locate } = this.options;
    let project: Project;
    try {
      project = locate(rootOf(params));
    } catch (error) {
      throw spelledOut(problemOf(error));
    }
    const link = (this.link = new DaemonLink(project, {
      bundles,
      env,
      channel: (transports) => this.channel(transports, params),
      // Nobody can be asked, and an editor's start is no reason to interrupt an agent.
      mayInterrupt: () => Promise.resolve(false),
      log: { info: report, error: (message, cause) => report(`${message}: ${messageOf(cause)}`) },
      prepare: () => Promise.resolve(),
      onState: (state) => this.enter(state),
    }));
    await link.start();
    if (link.state.kind === 'down') {
      link.dispose();
      this.link = null;
      throw spelledOut(link.state.problem);
    }
    this.refreshesLenses = params.capabilities?.workspace?.codeLens?.refreshSupport === true;
    const result = this.greeted?.result as InitializeResult;
    if (this.options.offersHovers) return result;
    return { ...result, capabilities: { ...result.capabilities, hoverProvider: false } };
  }

  private channel(transports: Transports, params: Partial<InitializeParams>): Channel {
    const connection = connectionOver(transports);
    connection.onRequest(REFRESH, () => this.editor.sendRequest(REFRESH));
    connection.onNotification(PUBLISH, (news: PublishDiagnosticsParams) => this.publish(news));
    // An editor that names no document capabilities is an editor all the same.
    const capabilities = { textDocument: {}, ...params.capabilities };
    const channel = channelOver(connection, capabilities);
    return {
      ...channel,
      initialize: async (options) => {
        const result = await channel.initialize(options);
        this.greeted = { connection, result };
        return result;
      },
    };
  }

  private enter({ kind }: ConnectionState): void {
    this.daemon = kind === 'connected' ? (this.greeted?.connection ?? null) : null;
    for (const uri of [...this.marked]) this.publish({ uri, diagnostics: [] });
    for (const [uri, text] of this.texts) {
      this.pass('textDocument/didOpen', { textDocument: { uri, text } });
    }
    if (this.refreshesLenses) unheeded(() => this.editor.sendRequest(REFRESH));
  }

  private notice(method: string, params: object = {}): void {
    if (method === 'exit') return this.end(this.isShutDown ? 0 : 1);
    const slim = withoutNeedlessText(params);
    const { textDocument, contentChanges } = slim as AboutDocument;
    if (textDocument?.uri === undefined) return;
    if (method === 'textDocument/didClose') this.texts.delete(textDocument.uri);
    if (method === 'textDocument/didOpen' || method === 'textDocument/didChange') {
      this.texts.set(textDocument.uri, contentChanges?.at(-1)?.text ?? textDocument.text);
    }
    this.pass(method, slim);
  }

  private pass(method: string, params: object): void {
    const { daemon } = this;
    if (daemon !== null) unheeded(() => daemon.sendNotification(method, params));
  }

  private publish(news: PublishDiagnosticsParams): void {
    if (news.diagnostics.length > 0) this.marked.add(news.uri);
    else this.marked.delete(news.uri);
    unheeded(() => this.editor.sendNotification(PUBLISH, news));
  }

  /** The daemon goes on. */
  private end(status: number): void {
    this.link?.dispose();
    this.onEnd(status);
  }
}

function rootOf({ workspaceFolders, ...rest }: Partial<InitializeParams>): string | null {
  const uri = workspaceFolders?.[0]?.uri ?? (rest as { rootUri?: string | null }).rootUri;
  return uri?.startsWith('file:') ? fileURLToPath(uri) : null;
}

/** An editor shows an error's message and nothing else, so the remedy goes into it. */
function spelledOut(problem: Problem, number: number = REFUSAL_CODE): ResponseError<RefusalData> {
  const { code, message, remedy } = problem;
  const command = remedy.command === undefined ? '' : ` (${remedy.command})`;
  return new ResponseError(number, oneLine(`${message} ${remedy.next}${command}`), {
    code,
    remedy,
  });
}

/** A send fails only when its connection is closing, and that is dealt with where it closes. */
function unheeded(send: () => Promise<unknown>): void {
  new Promise((resolve) => resolve(send())).catch(() => undefined);
}
