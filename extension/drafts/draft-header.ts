import {
  CodeLens,
  type Command,
  Disposable,
  EventEmitter,
  languages,
  Range,
  ThemeColor,
  type Uri,
  window,
  workspace,
} from 'vscode';
import { label } from '../ui/untrusted-text';
import type { Draft } from './draft-store';
import { DRAFT_SCHEME, draftIdOf } from './draft-uri';
import type { Drafts } from './drafts';

const TOP = new Range(0, 0, 0, 0);

/** The row of actions above a draft's first line, and the hint in an empty one. */
export function registerDraftHeader(drafts: Drafts): Disposable {
  const changed = new EventEmitter<void>();
  const hint = window.createTextEditorDecorationType({
    after: { color: new ThemeColor('editor.placeholder.foreground'), fontStyle: 'italic' },
  });
  const draftAt = (uri: Uri): Draft | null => {
    const id = draftIdOf(uri);
    return id === null ? null : drafts.store.get(id);
  };
  const showHints = (): void => {
    for (const editor of window.visibleTextEditors) {
      if (editor.document.uri.scheme !== DRAFT_SCHEME) continue;
      const contentText = editor.document.getText() === '' && draftAt(editor.document.uri)?.hint;
      editor.setDecorations(
        hint,
        contentText ? [{ range: TOP, renderOptions: { after: { contentText } } }] : [],
      );
    }
  };
  showHints();
  return Disposable.from(
    languages.registerCodeLensProvider(
      { scheme: DRAFT_SCHEME },
      {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses({ uri }) {
          const draft = draftAt(uri);
          return (draft ? actionsOf(drafts, draft) : []).map(
            (action) =>
              new CodeLens(TOP, { arguments: [uri], ...action, title: spaced(action.title) }),
          );
        },
      },
    ),
    drafts.onDidChange(() => changed.fire()),
    window.onDidChangeVisibleTextEditors(showHints),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === DRAFT_SCHEME) showHints();
    }),
    hint,
    changed,
  );
}

function actionsOf(drafts: Drafts, draft: Draft): Command[] {
  if (drafts.isSending(draft.id)) return [{ title: '$(loading~spin) Submitting…', command: '' }];
  const kind = drafts.kindOf(draft);
  const actions: Command[] = [
    {
      title: `$(send) ${label(draft.submitLabel)}`,
      tooltip: 'Ctrl+Enter, or Cmd+Enter on macOS',
      command: 'lazy.submitDraft',
    },
  ];
  if (kind?.options) {
    const title = `$(settings) ${label(kind.options.describe(draft.data))}`;
    actions.push({ title, command: 'lazy.chooseDraftOptions' });
  }
  if (kind?.takesAttachments) {
    const tooltip = 'You can also paste or drop files and images';
    actions.push({ title: '$(attach) Attach Files…', tooltip, command: 'lazy.attachToDraft' });
  }
  for (const name of drafts.store.attachments(draft.id)) {
    actions.push({
      title: `${label(name)} $(close)`,
      tooltip: 'Remove this attachment',
      command: 'lazy.detachFromDraft',
      arguments: [draft.id, name],
    });
  }
  return [...actions, { title: '$(trash) Discard', command: 'lazy.discardDraft' }];
}

/** A lens drops an ordinary space beside an icon. */
function spaced(title: string): string {
  return title.replaceAll(' ', '\u00a0');
}
