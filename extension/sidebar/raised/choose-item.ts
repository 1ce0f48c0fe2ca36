import { window } from 'vscode';
import type { App } from '../../app';
import type { Project } from '../../connection/project';
import { tell } from '../../ui/ask';
import { label } from '../../ui/untrusted-text';
import { dotted, type Subject } from '../tree/row';

/** A row, the params of a remedy (which say `id`), a task, a project's root, or nothing. */
export type ItemArgument = (Subject & { id?: string }) | string | undefined;

interface Chosen {
  project: Project;
  id: string;
  option?: number;
}

/** The item that a command was called on, or an open one that the person picks. */
export async function chooseItem({ projects }: App, given: ItemArgument): Promise<Chosen | null> {
  const {
    ref,
    item,
    id,
    option,
    root = ref?.project,
  }: Exclude<ItemArgument, string> = typeof given === 'string' ? { root: given } : (given ?? {});
  const named = item ?? id;
  if (ref !== undefined && named !== undefined)
    return { project: projects.get(ref.project), id: named, option };

  const searched = root === undefined ? projects.all : [projects.get(root)];
  const items = (
    await Promise.all(searched.map((project) => openItems(project, ref?.task)))
  ).flat();
  if (items.length === 0) {
    tell('No raised item is open.');
    return null;
  }
  if (ref !== undefined && items.length === 1) return items[0] ?? null;
  const options = { placeHolder: 'Choose a raised item', matchOnDescription: true };
  return (await window.showQuickPick(items, options)) ?? null;
}

async function openItems(project: Project, task?: string): Promise<(Chosen & { label: string })[]> {
  const client = await project.client();
  // The queue hides an item behind a near-duplicate, which may be another task's.
  const items =
    task === undefined
      ? await client.all('lazy/raised/queue', {})
      : (await client.all('lazy/raised/list', { task }))
          .filter(({ state }) => state === 'open')
          .map((item) => ({ ...item, excerpt: item.content.slice(0, 300) }));
  return items.map((item) => ({
    project,
    id: item.id,
    label: label(item.excerpt),
    description: dotted(item.task, item.blocking ? 'blocking' : 'FYI'),
  }));
}
