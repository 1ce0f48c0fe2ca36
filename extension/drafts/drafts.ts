import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  Selection,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { Project } from '../connection/project';
import type { Projects } from '../connection/projects';
import { perform } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { saveNow } from './auto-save';
import { BoxSync } from './box-sync';
import { type Draft, DraftStore } from './draft-store';
import { documentOf, tabsOf, toDraftUri } from './draft-uri';
import { ownWords } from './reconcile';

/** A draft as its kind sees it. */
export interface Writing<Data> {
  text: string;
  data: Data;
  hasAttachments: boolean;
  /** Stores new data at once, so that a second try knows how far the first came. */
  keep(data: Data): void;
  /** Hands the attachments to a task's agent. Each goes once, however often this is called. */
  attachTo(project: Project, task: string): Promise<void>;
}

/** What becomes of a text. It is found by name, so a draft can be sent after a reload. */
export interface DraftKind<Data> {
  name: string;
  takesAttachments?: boolean;
  /** Whether its data holds words of the person, so that it is kept even with no text. */
  isKeptEmpty?(data: Data): boolean;
  /** True once the words are stored and the tab may close. A refusal that it throws is shown. */
  send(writing: Writing<Data>): Promise<boolean>;
  options?: { describe(data: Data): string; choose(writing: Writing<Data>): Promise<void> };
}

export interface DraftRequest extends Pick<Draft, 'key' | 'title' | 'submitLabel'> {
  initial?: string;
  hint?: string;
  /** Added after whatever the draft holds. */
  append?: string;
  project?: string;
  box?: Draft['box'];
}

/** The Markdown tabs in which a person writes. */
export class Drafts implements Disposable {
  readonly store: DraftStore;
  readonly boxes: BoxSync;
  private readonly kinds = new Map<string, DraftKind<unknown>>();
  private readonly sending = new Set<string>();
  private readonly changed = new EventEmitter<Draft>();
  /** Fires when something other than typing has changed a draft. */
  readonly onDidChange = this.changed.event;

  constructor(
    context: ExtensionContext,
    private readonly projects: Projects,
  ) {
    this.store = new DraftStore(join(context.globalStorageUri.fsPath, 'drafts'));
    this.boxes = new BoxSync(this.store, projects, (draft) => this.changed.fire(draft));
  }

  register<Data>(kind: DraftKind<Data>): Disposable {
    this.kinds.set(kind.name, kind);
    return new Disposable(() => this.kinds.delete(kind.name));
  }

  kindOf(draft: Draft): DraftKind<unknown> | undefined {
    return this.kinds.get(draft.kind);
  }

  find(key: string): Draft | undefined {
    return this.store.all().find((draft) => draft.key === key);
  }

  isSending(id: string): boolean {
    return this.sending.has(id);
  }

  /** Shows the draft of this key, or a new one. It does not wait for the text to be sent. */
  async open<Data>(kind: DraftKind<Data>, data: Data, request: DraftRequest): Promise<void> {
    const {
      key,
      title,
      submitLabel,
      initial = '',
      hint = '',
      project = null,
      box = null,
    } = request;
    const found = this.find(key);
    if (found) await saveNow(found.id);
    const given = { data, submitLabel, hint };
    const { id } =
      found ??
      this.store.put({
        ...{ id: randomUUID(), key, kind: kind.name, title, project, box, ...given },
        ...{ initial, text: initial, synced: '', savedAt: Date.now() },
      });
    const isUntouched = ownWords(this.store.get(id) ?? { text: '', initial }) === '';
    this.store.update(id, { ...given, ...(isUntouched && { initial, text: initial }) });
    await this.boxes.sync(id);
    const { append = '' } = request;
    const text = this.store.get(id)?.text ?? '';
    if (!text.includes(append)) {
      this.store.update(id, { text: `${text.trimEnd()}\n\n${append}`.trimStart() });
      void this.boxes.sync(id);
    }
    this.announce(id);
    await this.show(id);
  }

  async show(id: string): Promise<void> {
    const draft = this.store.get(id);
    if (draft === null) return;
    const document = await workspace.openTextDocument(toDraftUri(draft));
    const [tab] = tabsOf(id);
    const viewColumn = tab?.group.viewColumn ?? ViewColumn.Active;
    const end = document.positionAt(document.getText().length);
    const selection = tab === undefined ? new Selection(end, end) : undefined;
    await window.showTextDocument(document, { preview: false, viewColumn, selection });
  }

  async submit(id: string): Promise<void> {
    if (this.sending.has(id)) return;
    this.sending.add(id);
    this.announce(id);
    try {
      await saveNow(id);
      await this.boxes.sync(id);
      const draft = this.store.get(id);
      if (draft === null) return;
      const kind = this.kindOf(draft);
      if (kind === undefined) throw senderGone();
      if (!(await kind.send(this.writing(draft)))) return;
      const now = documentOf(id)?.getText() ?? draft.text;
      // What was typed while it was on its way has not been sent.
      if (now === draft.text || ownWords({ ...draft, text: now }) === '') await this.discard(id);
    } catch (error) {
      const root = this.store.get(id)?.project;
      const project = this.projects.all.find((one) => one.root === root) ?? null;
      void showRefusal(project, error, { retry: () => this.submit(id) });
    } finally {
      this.sending.delete(id);
      this.announce(id);
    }
  }

  /** Closes the tab, and forgets the text here and in the daemon. */
  async discard(id: string): Promise<void> {
    await saveNow(id);
    await window.tabGroups.close(tabsOf(id));
    this.store.update(id, { text: this.store.get(id)?.initial ?? '' });
    await this.boxes.sync(id);
    this.store.remove(id);
  }

  writing({ id, text, data }: Draft): Writing<unknown> {
    return {
      text,
      data,
      hasAttachments: this.store.attachments(id).length > 0,
      keep: (next) => {
        this.store.update(id, { data: next });
        this.announce(id);
      },
      attachTo: async (project, task) => {
        for (const name of this.store.attachments(id)) {
          const base64 = this.store.readAttachment(id, name).toString('base64');
          const params = { task, name, base64, attach: true };
          await perform(project, `Attaching ${name}`, 'lazy/artifacts/add', params);
          this.store.detach(id, name);
        }
      },
    };
  }

  announce(id: string): void {
    const draft = this.store.get(id);
    if (draft !== null) this.changed.fire(draft);
  }

  dispose(): void {
    this.boxes.dispose();
    this.changed.dispose();
  }
}

function senderGone(): Refusal {
  return new Refusal('draft_detached', 'This draft is from another version of the extension.', {
    next: 'Copy its text, and run the command that opened it again.',
  });
}
