import { commands, ProgressLocation, window } from 'vscode';
import { claudeVariables } from '../../server/client/claude-variables';
import { importSummary } from '../../shared/conversation-wording';
import type { Result } from '../../shared/protocol/methods';
import { ago } from '../../shared/time-text';
import { requireLocal } from '../connection/on-the-server';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { showRefusal } from '../ui/refusal';
import { label } from '../ui/untrusted-text';

export async function importConversations(project: Project): Promise<void> {
  requireLocal(project, 'import');
  const files = await chooseFiles(project);
  const results: Result<'lazy/conversations/import'>[] = [];
  const failures: unknown[] = [];
  const options = { location: ProgressLocation.Window, title: 'Importing conversations' };
  await window.withProgress(options, async () => {
    for (const file of files) {
      await project.call('lazy/conversations/import', { source: { file } }).then(
        (result) => results.push(result),
        (error: unknown) => failures.push(error),
      );
    }
  });
  for (const error of failures.slice(0, 3)) void showRefusal(project, error);
  if (results.length === 0) return;
  tell(importSummary(results), {
    Show: () => commands.executeCommand('lazy.showBuilders', project.root),
  });
}

async function chooseFiles(project: Project): Promise<string[]> {
  const variables = claudeVariables(process.env);
  const found = await project.all('lazy/conversations/importable', { variables });
  const ways = [
    ...(found.length === 0
      ? []
      : [
          { label: `$(check-all) All ${found.length} of This Project's`, way: 'all' },
          { label: "$(checklist) Some of This Project's…", way: 'some' },
        ]),
    { label: '$(folder-opened) From Files…', way: 'files' },
  ];
  const placeHolder =
    found.length === 0
      ? 'Claude Code has kept no conversation in this project'
      : "Which of Claude Code's conversations?";
  const way = (await window.showQuickPick(ways, { placeHolder }))?.way;
  if (way === undefined) return [];
  if (way === 'files') {
    const filters = { 'Claude Code conversations': ['jsonl'] };
    const uris = await window.showOpenDialog({ canSelectMany: true, openLabel: 'Import', filters });
    return uris?.map(({ fsPath }) => fsPath) ?? [];
  }
  const items = found.map(({ file, title, at, conversation }) => ({
    file,
    label: label(title),
    description: `${ago(at)}${conversation === null ? '' : ' · imported'}`,
  }));
  const picked =
    way === 'all'
      ? items
      : await window.showQuickPick(items, { canPickMany: true, placeHolder: 'Choose some' });
  return picked?.map(({ file }) => file).reverse() ?? [];
}
