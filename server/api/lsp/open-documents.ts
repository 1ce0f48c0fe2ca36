import type { Diagnostic } from 'vscode-languageserver';
import { Coalescer } from '../../../shared/coalescer';
import type { TaskId } from '../../../shared/ids';
import type { ShownFile } from '../../review/editor/shown-file';
import { openFindings } from '../../review/editor/shown-findings';
import type { Services } from '../services';
import { diagnosticOf } from './diagnostics';
import { shownFileAt } from './document-address';

/** However fast someone types or an agent reports, findings are placed at most this often. */
const REST_MS = 100;
const NONE = '[]';

interface OpenDocument {
  shown: ShownFile;
  /** The diagnostics that the editor has, as JSON. Null if that is not known. */
  published: string | null;
}

/** The tasks' files that one editor has open. It keeps their diagnostics current. */
export class OpenDocuments {
  private readonly byUri = new Map<string, OpenDocument>();
  private readonly stale = new Set<TaskId>();
  private readonly runs: Coalescer;

  constructor(
    private readonly services: Services,
    private readonly publish: (uri: string, diagnostics: Diagnostic[]) => void,
  ) {
    const onError = (error: unknown): void => this.logFailure(error);
    this.runs = new Coalescer(() => this.update(), { restMs: REST_MS, onError });
  }

  get(uri: string): ShownFile | null {
    return this.byUri.get(uri)?.shown ?? null;
  }

  tasks(): Set<TaskId> {
    return new Set([...this.byUri.values()].map(({ shown }) => shown.task));
  }

  /** Opens a document or replaces its text. One that is no task's file is ignored. */
  set(uri: string, text: string | null): void {
    const before = this.byUri.get(uri);
    const found = before?.shown ?? shownFileAt(this.services, uri);
    if (found === null) return;
    const shown = found.kind === 'worktree' ? { ...found, text } : found;
    // An editor moves or drops its marks as the text changes, so it has to be told of them again.
    const hasMarks = before !== undefined && before.published !== NONE;
    this.byUri.set(uri, { shown, published: hasMarks ? null : NONE });
    this.refresh(shown.task);
  }

  close(uri: string): void {
    const document = this.byUri.get(uri);
    if (document !== undefined) this.show(uri, document, []);
    this.byUri.delete(uri);
  }

  refresh(task: TaskId): void {
    this.stale.add(task);
    this.runs.request();
  }

  dispose(): void {
    this.runs.stop();
    this.stale.clear();
    this.byUri.clear();
  }

  private async update(): Promise<void> {
    for (const task of [...this.stale]) {
      this.stale.delete(task);
      await this.updateTask(task).catch((error: unknown) => this.logFailure(error));
    }
  }

  private async updateTask(task: TaskId): Promise<void> {
    const documents = [...this.byUri].filter(([, { shown }]) => shown.task === task);
    if (documents.length === 0) return;
    const findingsIn = await openFindings(this.services, task);
    for (const [uri, document] of documents) {
      const findings = await findingsIn(document.shown);
      // It may have been closed or edited meanwhile, and an edit has asked for another run.
      if (this.byUri.get(uri) === document) this.show(uri, document, findings.map(diagnosticOf));
    }
  }

  private show(uri: string, document: OpenDocument, diagnostics: Diagnostic[]): void {
    const published = JSON.stringify(diagnostics);
    if (published !== document.published) this.publish(uri, diagnostics);
    document.published = published;
  }

  private logFailure(error: unknown): void {
    this.services.log.error("A review's findings could not be placed", error);
  }
}
