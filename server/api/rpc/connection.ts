import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  ResponseError,
  type ResponseMessage,
} from 'vscode-jsonrpc/node';
import { z } from 'zod';
import type { Actor } from '../../../shared/call';
import { formatMib, LIMITS } from '../../../shared/limits';
import { problemOf, Refusal } from '../../../shared/refusal';
import {
  type Change,
  type InitializeResult,
  REFUSAL_CODE,
  type RefusalData,
} from '../../../shared/wire';
import type { Log } from '../../home/log';
import type { LanguageSession } from '../lsp/language-session';
import type { Services } from '../services';
import { audited } from './audited';
import type { Unreadable } from './bounded-reader';
import { ChangeFeed } from './change-feed';
import { type Caller, type Dispatcher, isMethodName } from './dispatcher';
import type { Peer, Streams } from './streams';
import type { Transport } from './transport';

/** A client that has left this much unread is gone or stuck. It reloads when it reconnects. */
const MAX_UNSENT_NOTIFICATIONS = 10_000;

/** LSP's code, which editors do not show as an error. */
const REQUEST_CANCELLED = -32800;

const handshake = z.object({
  capabilities: z.unknown().optional(),
  initializationOptions: z.object({ as: z.enum(['human', 'builder']).default('human') }).nullish(),
});

/** Only an editor says what it can do with documents. */
const ofEditor = z.object({ textDocument: z.object({}) });

export interface ConnectionServices {
  /** What the language features read. */
  project: Services;
  dispatcher: Dispatcher;
  streams: Streams;
  about: InitializeResult['lazy'];
  /** The name of the user whose socket this is. */
  userName: () => Promise<string | null>;
  onChange: (listener: (changes: Change[]) => void) => () => void;
  log: Log;
}

/** Speaks JSON-RPC with one client until its transport closes. */
export function serveConnection(transport: Transport, services: ConnectionServices): void {
  const { dispatcher, streams, about, log } = services;
  const { writer } = transport;
  const reader = transport.createReader((cause) => {
    const answer: ResponseMessage = { jsonrpc: '2.0', id: null, error: unreadable(cause).toJson() };
    const hangUp = (): void => {
      if (cause !== 'bad_json') transport.end();
    };
    writer.write(answer).then(hangUp, hangUp);
  });
  const connection = createMessageConnection(reader, writer);
  const calls = new Set<AbortController>();
  let caller: Caller | null = null;
  let feed: ChangeFeed | null = null;
  let language: Promise<LanguageSession> | null = null;
  let unsent = 0;

  function notify(name: string, params: object): void {
    if (transport.isClosed()) return;
    unsent += 1;
    if (unsent > MAX_UNSENT_NOTIFICATIONS) transport.destroy();
    // A failed write closes the transport, which is where that is dealt with.
    const settled = (): void => void (unsent -= 1);
    connection.sendNotification(name, params).then(settled, settled);
  }
  const closeListeners = new Set<() => void>();
  const peer: Peer = {
    notify,
    browser: transport.browser,
    member: transport.member,
    onClose(listener) {
      if (transport.isClosed()) queueMicrotask(listener);
      else closeListeners.add(listener);
      return () => closeListeners.delete(listener);
    },
  };
  const stopListening = services.onChange((changes) => {
    const told = feed?.filter(changes) ?? [];
    if (told.length > 0) peer.notify('lazy/events/changed', { changes: told });
    tellLanguage((session) => session.hear(changes));
  });

  /** In the order of the calls, even while the session is loading. */
  function tellLanguage(tell: (session: LanguageSession) => void): void {
    language?.then(tell).catch((error: unknown) => log.error('A language feature failed', error));
  }

  /** Loaded for the first editor, so that a daemon which serves only commands never reads it. */
  async function startLanguage(capabilities: unknown, actor: Actor): Promise<LanguageSession> {
    const { LanguageSession } = await import('../lsp/language-session');
    return new LanguageSession(services.project, capabilities, {
      actor,
      notify,
      request: (method) => connection.sendRequest(method),
      call,
    });
  }

  async function initialize(params: unknown): Promise<InitializeResult> {
    const parsed = handshake.safeParse(params ?? {});
    if (caller !== null || !parsed.success) {
      const rule = 'initialize is sent once, and initializationOptions.as is "human" or "builder".';
      throw new ResponseError(ErrorCodes.InvalidRequest, rule);
    }
    const { member } = transport;
    const as = parsed.data.initializationOptions?.as ?? 'human';
    const kind = as === 'human' && member !== undefined ? 'member' : as;
    let name: Promise<string | null> | undefined;
    caller = {
      kind,
      peer,
      member: () => (member === undefined ? null : services.project.team.current(member)),
      name: () => (name ??= kind === 'human' ? services.userName() : Promise.resolve(null)),
    };
    const actor: Actor = { kind, name: null, member };
    feed = new ChangeFeed(services.project.store, actor);
    const offered = parsed.data.capabilities;
    if (ofEditor.safeParse(offered).success) language = startLanguage(offered, actor);
    const capabilities = (await language)?.capabilities ?? {};
    const lazy = member === undefined ? about : { ...about, member };
    return { capabilities, serverInfo: { name: 'lazy', version: about.version }, lazy };
  }

  async function call(
    method: string,
    params: unknown,
    token?: CancellationToken,
  ): Promise<unknown> {
    if (caller === null) {
      throw new ResponseError(ErrorCodes.ServerNotInitialized, 'Send initialize first.');
    }
    if (!isMethodName(method)) {
      throw new ResponseError<RefusalData>(
        ErrorCodes.MethodNotFound,
        `lazy has no method ${method}.`,
        {
          code: 'unknown_method',
          remedy: { next: 'docs/protocol.md lists the methods.' },
        },
      );
    }
    const abort = new AbortController();
    const cancellation = token?.onCancellationRequested(() => abort.abort());
    calls.add(abort);
    try {
      // Its socket closes a moment after a sign-out, and calls may be waiting in it.
      const { browser } = transport;
      if (browser !== undefined && !services.project.signIns.isSignedIn(browser)) throw signedOut();
      const attempt = { method, params, caller, signal: abort.signal };
      return await audited(services.project, attempt, () =>
        dispatcher.dispatch(method, params, attempt.caller, abort.signal),
      );
    } catch (error) {
      if (!(error instanceof Refusal) && !abort.signal.aborted)
        log.error(`${method} failed`, error);
      throw responseErrorOf(error);
    } finally {
      calls.delete(abort);
      cancellation?.dispose();
    }
  }

  async function askLanguage(
    session: LanguageSession,
    method: string,
    params: unknown,
    token: CancellationToken,
  ): Promise<unknown> {
    if (!session.answers(method)) return call(method, params);
    const abort = new AbortController();
    const cancellation = token.onCancellationRequested(() => abort.abort());
    calls.add(abort);
    try {
      return await session.answer(method, params, abort.signal);
    } catch (error) {
      if (abort.signal.aborted) throw new ResponseError(REQUEST_CANCELLED, 'It was cancelled.');
      if (error instanceof ResponseError) throw error;
      if (!(error instanceof Refusal)) log.error(`${method} failed`, error);
      throw responseErrorOf(error);
    } finally {
      calls.delete(abort);
      cancellation.dispose();
    }
  }

  connection.onRequest((method, params, token) => {
    if (method === 'initialize') return initialize(params);
    if (method === 'shutdown') return null;
    if (language === null || isMethodName(method)) return call(method, params, token);
    return language.then((session) => askLanguage(session, method, params, token));
  });
  connection.onNotification((method, params) => {
    // LSP's `exit` ends this client's connection, never the daemon that others share.
    if (method === 'exit') transport.end();
    // A notification has no answer that could carry a refusal.
    else if (method.startsWith('lazy/stream/')) call(method, params).catch(() => undefined);
    else tellLanguage((session) => session.notice(method, params));
  });
  transport.onClose(() => {
    stopListening();
    tellLanguage((session) => session.dispose());
    streams.detach(peer);
    for (const listener of closeListeners) listener();
    for (const abort of calls) abort.abort();
    connection.dispose();
  });
  connection.listen();
}

function signedOut(): Refusal {
  return new Refusal('not_signed_in', 'You have been signed out.', { next: 'Sign in again.' });
}

function responseErrorOf(error: unknown): ResponseError<RefusalData> {
  const { code, message, remedy } = problemOf(error);
  const number =
    error instanceof Refusal || code !== 'internal_error' ? REFUSAL_CODE : ErrorCodes.InternalError;
  return new ResponseError(number, message, { code, remedy });
}

function unreadable(cause: Unreadable): ResponseError<RefusalData> {
  if (cause === 'too_large') {
    const message = `The message is over the limit of ${formatMib(LIMITS.protocolMessage)}.`;
    const remedy = { next: 'Send less in one message.' };
    return new ResponseError(REFUSAL_CODE, message, { code: 'message_too_large', remedy });
  }
  return new ResponseError(ErrorCodes.ParseError, 'The message could not be read.', {
    code: 'malformed_message',
    remedy: {
      next: 'Send a JSON-RPC object: after a Content-Length header as in LSP, or as one WebSocket frame.',
    },
  });
}
