import { commands, type QuickPickItem, ThemeIcon, window } from 'vscode';
import { KIND_TITLES } from '../../shared/conversation-wording';
import { counted } from '../../shared/plain-text';
import { ago } from '../../shared/time-text';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { label } from '../ui/untrusted-text';

const RESUME = { iconPath: new ThemeIcon('debug-continue'), tooltip: 'Resume with the Builder' };

/** The number of the one to read. Null if there is none, or its button has resumed it instead. */
export async function chooseConversation(project: Project): Promise<number | null> {
  const all = await project.all('lazy/conversations/list', {});
  if (all.length === 0) {
    tell('There are no conversations yet.', {
      'Import from Claude Code': () =>
        commands.executeCommand('lazy.importConversations', project.root),
    });
    return null;
  }
  const pick = window.createQuickPick<QuickPickItem & { id: number }>();
  pick.placeholder = 'Choose a conversation to read';
  pick.matchOnDescription = true;
  pick.items = all.map(({ id, title, kind, messageCount, saidAt, resume }) => ({
    id,
    label: label(title),
    description: [KIND_TITLES[kind], counted(messageCount, 'message'), ago(saidAt)].join(' · '),
    buttons: resume === null ? [] : [RESUME],
  }));
  return new Promise<number | null>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems[0]?.id ?? null));
    pick.onDidHide(() => resolve(null));
    pick.onDidTriggerItemButton(({ item }) => {
      resolve(null);
      const given = { project: project.root, conversation: item.id };
      void commands.executeCommand('lazy.resumeBuilder', given);
    });
    pick.show();
  }).finally(() => pick.dispose());
}
