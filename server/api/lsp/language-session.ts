import type { Command, ServerCapabilities } from 'vscode-languageserver';
import { z } from 'zod';
import { Coalescer } from '../../../shared/coalescer';
import type { Actor } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { DECISION_COMMANDS, type DecisionCommand } from '../../../shared/lsp-commands';
import type { MethodName } from '../../../shared/protocol/methods';
import type { Change } from '../../../shared/wire';
import { decisionOn, type ShownDecision } from '../../review/editor/shown-decision';
import { clearanceProblem, requireClearance } from '../../tasks/clearance';
import { parseParams } from '../rpc/params';
import type { Services } from '../services';
import { actionsOf, lensesOf } from './decision-commands';
import { Hovers } from './hovers';
import { OpenDocuments } from './open-documents';

const WHOLE_TEXT = 1;
const REFRESH_REST_MS = 100;
const COMMANDS = Object.keys(DECISION_COMMANDS) as DecisionCommand[];
const FINDINGS_DEPEND_ON: readonly Change['area'][] = ['task', 'turn', 'review'];

const hasLenses = z.object({ textDocument: z.object({ codeLens: z.object({}) }) });
const refreshesLenses = z.object({
  workspace: z.object({ codeLens: z.object({ refreshSupport: z.literal(true) }) }),
});
const aboutDocument = z.object({
  textDocument: z.object({ uri: z.string(), text: z.string().optional() }),
  contentChanges: z.array(z.object({ text: z.string() })).optional(),
});
const execution = z.object({
  command: z.enum(COMMANDS),
  arguments: z.tuple([z.object({ task: z.string(), file: z.string(), head: z.string() })]),
});

/** The connection's side of a session. */
export interface Editor {
  actor: Actor;
  notify(method: string, params: object): void;
  request(method: string): Promise<void>;
  /** Calls one of lazy's methods with the connection's own rights. */
  call(method: MethodName, params: object): Promise<unknown>;
}

/** LSP for one editor: findings as diagnostics, decisions as lenses, and a line's task on hover. */
export class LanguageSession {
  readonly capabilities: ServerCapabilities;
  private readonly documents: OpenDocuments;
  private readonly hovers: Hovers;
  private readonly lensRefreshes: Coalescer;
  /** What each open task was when its lenses were last called stale. */
  private readonly standings = new Map<TaskId, string>();
  private readonly requests = new Map<
    string,
    (params: unknown, signal: AbortSignal) => Promise<unknown>
  >([
    ['textDocument/hover', (params, signal) => this.hovers.answer(params, signal)],
    ['textDocument/codeLens', (params) => this.offer(params, lensesOf)],
    ['textDocument/codeAction', (params) => this.offer<Command>(params, actionsOf)],
    ['workspace/executeCommand', (params) => this.execute(params)],
  ]);

  constructor(
    private readonly services: Services,
    offered: unknown,
    private readonly editor: Editor,
  ) {
    this.capabilities = {
      textDocumentSync: { openClose: true, change: WHOLE_TEXT },
      hoverProvider: true,
      executeCommandProvider: { commands: COMMANDS },
      ...(hasLenses.safeParse(offered).success
        ? { codeLensProvider: { resolveProvider: false } }
        : { codeActionProvider: true }),
    };
    this.documents = new OpenDocuments(services, (uri, diagnostics) =>
      editor.notify('textDocument/publishDiagnostics', { uri, diagnostics }),
    );
    this.hovers = new Hovers(services, offered, editor.actor);
    this.lensRefreshes = new Coalescer(
      () => editor.request('workspace/codeLens/refresh'),
      // The editor has gone, or keeps its old lenses, whose commands are checked when they are run.
      { restMs: REFRESH_REST_MS, onError: () => undefined },
    );
    if (!refreshesLenses.safeParse(offered).success) this.lensRefreshes.stop();
  }

  answers(method: string): boolean {
    return this.requests.has(method);
  }

  async answer(method: string, params: unknown, signal: AbortSignal): Promise<unknown> {
    requireClearance(this.services.store, this.editor.actor, 'viewer', method);
    return this.requests.get(method)?.(params, signal);
  }

  /** A notification has no answer, so one that is unknown or malformed is dropped. */
  notice(method: string, params: unknown): void {
    const parsed = aboutDocument.safeParse(params);
    if (!parsed.success) return;
    const { textDocument, contentChanges } = parsed.data;
    const { uri } = textDocument;
    for (const each of [this.documents, this.hovers]) {
      if (method === 'textDocument/didOpen') each.set(uri, textDocument.text ?? null);
      if (method === 'textDocument/didClose') each.close(uri);
      if (method === 'textDocument/didChange') each.set(uri, contentChanges?.at(-1)?.text ?? null);
    }
  }

  hear(changes: readonly Change[]): void {
    this.hovers.hear(changes);
    const open = this.documents.tasks();
    for (const known of this.standings.keys()) if (!open.has(known)) this.standings.delete(known);
    for (const id of open) {
      const areas = changes.flatMap(({ area, task }) => (task === null || task === id ? area : []));
      if (areas.some((area) => FINDINGS_DEPEND_ON.includes(area))) this.documents.refresh(id);
      const hasMoved = areas.includes('task') && this.noteStanding(id);
      if (hasMoved || areas.includes('protected') || areas.includes('config')) {
        this.lensRefreshes.request();
      }
    }
  }

  dispose(): void {
    this.documents.dispose();
    this.lensRefreshes.stop();
  }

  /** Whether it differs. Most changes to a task are its progress line, which no lens shows. */
  private noteStanding(id: TaskId): boolean {
    const { status, base, head, undecidedFiles } = this.services.store.tasks.get(id);
    const standing = [status, base, head, undecidedFiles].join(' ');
    const isNew = this.standings.get(id) !== standing;
    this.standings.set(id, standing);
    return isNew;
  }

  private async offer<Item>(
    params: unknown,
    itemsOf: (decision: ShownDecision, project: string | null) => Item[],
  ): Promise<Item[]> {
    const shown = this.documents.get(parseParams(aboutDocument, params).textDocument.uri);
    const decision = shown && (await decisionOn(this.services, shown));
    if (decision === null) return [];
    const { store, repository } = this.services;
    const mayDecide = clearanceProblem(store, this.editor.actor, 'member', 'Deciding') === null;
    return itemsOf(decision, mayDecide ? repository.root : null);
  }

  private async execute(params: unknown): Promise<null> {
    // A lens that is only words has no command, and some editors run it all the same.
    if (z.object({ command: z.literal('') }).safeParse(params).success) return null;
    const { command, arguments: given } = parseParams(execution, params);
    const [{ task, file, head }] = given;
    const decision = DECISION_COMMANDS[command];
    // Taking a decision back lets nothing through, so any version may be on screen.
    const seen = decision === null ? {} : { head };
    await this.editor.call('lazy/protected/decide', { task, files: [file], decision, ...seen });
    return null;
  }
}
