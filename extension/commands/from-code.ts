import { relative } from 'node:path';
import {
  CodeAction,
  CodeActionKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Disposable,
  languages,
  Range,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from 'vscode';
import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { fromDiffUri } from '../diffs/uris';
import { chooseProject, projectOf } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { goalForFault, type Passage, promptForFault, promptForSelection } from './code-prompt';
import { writeNewTask } from './new-task';

const CONTEXT_LINES = 3;

/** New tasks that begin at a place in the code. */
export function fromCodeCommands(app: App): Disposable[] {
  return [
    registerCommand('lazy.newTaskFromSelection', () => fromSelection(app)),
    registerCommand('lazy.fixDiagnostic', (uri: Uri, diagnostic: Diagnostic) =>
      fromDiagnostic(app, uri, diagnostic),
    ),
    languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions: ({ uri }, _range, { diagnostics }) =>
          projectOf(app.projects.all, uri) === undefined ? [] : fixes(uri, diagnostics),
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  ];
}

function fixes(uri: Uri, diagnostics: readonly Diagnostic[]): CodeAction[] {
  const faults = diagnostics.filter(({ severity }) => severity !== DiagnosticSeverity.Hint);
  return faults.map((diagnostic) => {
    const which = faults.length === 1 ? '' : `: ${oneLine(diagnostic.message).slice(0, 60)}`;
    const action = new CodeAction(`Fix with lazy${which}`, CodeActionKind.QuickFix);
    action.diagnostics = [diagnostic];
    action.command = {
      title: action.title,
      command: 'lazy.fixDiagnostic',
      arguments: [uri, diagnostic],
    };
    return action;
  });
}

async function fromSelection(app: App): Promise<void> {
  const editor = window.activeTextEditor;
  if (editor === undefined) {
    throw new Refusal('no_selection', 'No editor is open.', {
      next: 'Select the code that the task is about.',
    });
  }
  const { document, selections } = editor;
  const diff = fromDiffUri(document.uri);
  const project = await chooseProject(app, diff?.project ?? document.uri);
  if (project === null) return;
  const prompt = selections
    .toSorted((one, other) => one.start.compareTo(other.start))
    .map(({ start, end }) => {
      // A selection of whole lines ends at the start of the next.
      const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
      return promptForSelection(passageOf(project, document, start.line, last));
    })
    .join('');
  // That code is only on the task's branch, so the new task has to begin there.
  const isOpenWork = diff?.side === 'new' && project.tasks.some(({ code }) => code === diff.task);
  const title = isOpenWork ? `New Subtask of ${diff.task}` : 'New Task from Selection';
  const settings = isOpenWork ? { parent: diff.task } : {};
  await writeNewTask(app, project, { title, settings, prompt });
}

async function fromDiagnostic(app: App, uri: Uri, diagnostic: Diagnostic): Promise<void> {
  const project = await chooseProject(app, uri);
  if (project === null) return;
  const document = await workspace.openTextDocument(uri);
  const { message, range, severity, source, code } = diagnostic;
  const first = Math.max(range.start.line - CONTEXT_LINES, 0);
  const last = Math.min(range.end.line + CONTEXT_LINES, document.lineCount - 1);
  const passage = passageOf(project, document, first, last);
  const fault = {
    message,
    severity: ['error', 'warning'][severity] ?? 'problem',
    source: [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' '),
    line: range.start.line + 1,
    column: range.start.character + 1,
    endLine: range.end.line + 1,
    endColumn: range.end.character + 1,
  };
  await writeNewTask(app, project, {
    title: 'Fix with lazy',
    settings: { goal: goalForFault(passage.file, fault), type: 'fix' },
    prompt: promptForFault(passage, fault),
  });
}

function passageOf(project: Project, document: TextDocument, first: number, last: number): Passage {
  const { uri, isDirty, languageId } = document;
  return {
    file:
      fromDiffUri(uri)?.file ??
      (uri.scheme === 'file' ? relative(project.root, uri.fsPath) : uri.path),
    line: first + 1,
    endLine: last + 1,
    language: languageId,
    text: document.getText(new Range(first, 0, last, document.lineAt(last).text.length)),
    caveat: isDirty ? 'with unsaved edits, so the branch may differ' : undefined,
  };
}
