import { commands, type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { NewTaskParams } from '../../shared/protocol/tasks';
import { isTaskCode } from '../../shared/task-code';
import { TASK_TYPES } from '../../shared/task-type';
import { EFFORTS, REVIEW_MODES, type ReviewMode } from '../../shared/turn';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';
import { chooseParent } from './choose-place';

export type TaskSettings = Omit<NewTaskParams, 'prompt' | 'tags'> & {
  after?: string;
  /** Why a task is redone. */
  reason?: string;
};
export type SettingName = keyof TaskSettings;

export const AGENT_SETTINGS = ['agent', 'model', 'effort'] as const;

interface Setting {
  title: string;
  icon: string;
  /** Undefined if the person backs out, and empty to leave it unset. */
  ask(project: Project, now: string | undefined): Thenable<string | undefined>;
}

const REVIEW_WORDS: Record<ReviewMode, string> = {
  low_high: 'The agent drafts at low effort, then reviews its own work at high effort',
  separate: 'A fresh agent reviews each finished turn',
  off: 'No agent reviews the work',
};

const SETTINGS: Record<SettingName, Setting> = {
  goal: { title: 'Goal', icon: 'target', ask: (_project, now) => askGoal('Goal', now) },
  code: {
    title: 'Code',
    icon: 'symbol-key',
    ask: (_project, value) =>
      window.showInputBox({
        title: 'Code',
        prompt:
          "The task's short name, which its branch has too. Left empty, it comes from the goal.",
        value,
        validateInput: (text) =>
          text === '' || isTaskCode(text)
            ? null
            : 'Use up to 63 lower-case letters and digits, with hyphens only between them.',
      }),
  },
  type: {
    title: 'Type',
    icon: 'symbol-class',
    ask: () =>
      oneOf(
        'Choose a type',
        TASK_TYPES.map((type) => ({ label: type })),
      ),
  },
  agent: {
    title: 'Agent',
    icon: 'hubot',
    ask: async (project) =>
      oneOf(
        'Choose an agent profile',
        (await project.call('lazy/agents/list', {})).agents.map((agent) => ({
          label: agent.name,
          description: label(
            [agent.isConfigured ? agent.harness : 'built in', agent.model ?? []].flat().join(' · '),
          ),
          detail: label(agent.description ?? ''),
        })),
      ),
  },
  model: {
    title: 'Model',
    icon: 'sparkle',
    ask: (_project, value) =>
      window.showInputBox({ title: 'Model', prompt: 'As its provider names it.', value }),
  },
  effort: {
    title: 'Effort',
    icon: 'dashboard',
    ask: () =>
      oneOf(
        'Choose an effort',
        EFFORTS.map((effort) => ({ label: effort })),
      ),
  },
  review: {
    title: 'Review Mode',
    icon: 'checklist',
    ask: () =>
      oneOf(
        'Choose a review mode',
        REVIEW_MODES.map((mode) => ({ label: mode, description: REVIEW_WORDS[mode] })),
      ),
  },
  parent: {
    title: 'Lands On',
    icon: 'git-branch',
    ask: (project) => chooseParent(project, 'Choose the branch or the parent task to land on'),
  },
  after: {
    title: 'Starts After',
    icon: 'debug-step-over',
    ask: (project) =>
      oneOf(
        'Choose the task that has to land first',
        project.tasks.map(({ code, goal }) => ({ label: code, description: label(goal) })),
      ),
  },
  reason: {
    title: 'Reason',
    icon: 'comment',
    ask: (_project, value) =>
      window.showInputBox({
        title: 'Reason',
        prompt: 'Why is it redone? This is kept with the old task.',
        value,
        ignoreFocusOut: true,
      }),
  },
};

export function askGoal(title: string, value = ''): Thenable<string | undefined> {
  return window.showInputBox({
    title,
    prompt: 'What is the goal, in one line?',
    placeHolder: 'Add a health check',
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'A task needs a goal.' : null),
  });
}

export function askSetting(
  project: Project,
  name: SettingName,
  now?: string,
): Thenable<string | undefined> {
  return SETTINGS[name].ask(project, now);
}

export function settingItem(
  name: SettingName,
  value: string | null | undefined,
): QuickPickItem & { setting: SettingName } {
  const { title, icon } = SETTINGS[name];
  const description = label(value?.replace(/^refs\/heads\//, '') ?? '');
  return { label: `$(${icon}) ${title}…`, description, setting: name };
}

interface Menu<Choice> {
  title: string;
  /** What ends the menu. The first is the default. */
  choices(settings: TaskSettings): (QuickPickItem & { choice: Choice })[];
  /** Rows on other tasks. Choosing one opens that task and leaves the menu. */
  related?(settings: TaskSettings): Promise<(QuickPickItem & { related?: string })[]>;
  names: readonly SettingName[];
  settings: TaskSettings;
  onChange?(settings: TaskSettings): void;
}

/** A few ways to go on, above settings that can be changed first. Null if the person backs out. */
export async function chooseWithSettings<Choice>(
  project: Project,
  menu: Menu<Choice>,
): Promise<{ choice: Choice; settings: TaskSettings } | null> {
  let { settings } = menu;
  for (;;) {
    const picked = await window.showQuickPick<
      QuickPickItem & { choice?: Choice; setting?: SettingName; related?: string }
    >(
      [
        ...menu.choices(settings),
        ...((await menu.related?.(settings)) ?? []),
        { label: 'Options', kind: QuickPickItemKind.Separator },
        ...menu.names.map((name) => settingItem(name, settings[name])),
      ],
      { title: label(menu.title), placeHolder: 'Go ahead, or change an option first' },
    );
    if (picked?.choice !== undefined) return { choice: picked.choice, settings };
    if (picked?.related !== undefined) {
      const ref = { project: project.root, task: picked.related };
      await commands.executeCommand('lazy.openTaskPage', ref);
    }
    if (picked?.setting === undefined) return null;
    const value = await askSetting(project, picked.setting, settings[picked.setting]);
    if (value === undefined) continue;
    settings = { ...settings, [picked.setting]: value.trim() || undefined };
    menu.onChange?.(settings);
  }
}

export function describeAgent({ agent, model, effort }: TaskSettings): string {
  const parts = [agent, model, effort && `${effort} effort`].filter(Boolean);
  return parts.length === 0 ? 'Agent, Model, Effort…' : parts.join(', ');
}

async function oneOf(placeHolder: string, items: QuickPickItem[]): Promise<string | undefined> {
  const unset = { label: '$(discard) Leave Unset' };
  const picked = await window.showQuickPick([...items, unset], { placeHolder });
  return picked === unset ? '' : picked?.label;
}
