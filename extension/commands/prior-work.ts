import { type QuickPickItem, QuickPickItemKind } from 'vscode';
import { ABOUT_CHARACTERS, outcomeText } from '../../shared/prior-work';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';

/** Rows for the tasks most like a new one, under their heading. Each has its task as `related`. */
export async function priorWorkItems(
  project: Project,
  { goal, prompt, task }: { goal: string | undefined; prompt: string; task: string | undefined },
): Promise<(QuickPickItem & { related?: string })[]> {
  const params = { goal, prompt: prompt.slice(0, ABOUT_CHARACTERS), task };
  // A hint must not stand in the way of making the task.
  const found = await project.call('lazy/tasks/related', params).catch(() => null);
  if (found === null || found.tasks.length === 0) return [];
  return [
    { label: 'Prior Work', kind: QuickPickItemKind.Separator },
    ...found.tasks.map((each) => ({
      label: `$(history) ${label(each.goal)}`,
      description: `${each.task} · ${outcomeText(each)}`,
      detail: each.reason === null ? undefined : label(`Reason: ${each.reason}`),
      related: each.task,
    })),
  ];
}
