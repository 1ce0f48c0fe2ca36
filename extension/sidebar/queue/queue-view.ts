import { type TreeView, window } from 'vscode';
import { counted } from '../../../shared/plain-text';
import type { App } from '../../app';
import { touches } from '../../connection/project';
import { registerCommand } from '../../ui/command';
import { setDescription } from '../../ui/set-description';
import type { SidebarView } from '../sidebar-view';
import { Feed } from '../tree/feed';
import { projectRows } from '../tree/frame-rows';
import { mapReading, valueOf } from '../tree/reading';
import type { Row } from '../tree/row';
import { type RowNode, RowView } from '../tree/row-view';
import { QUEUE_ORDERS, type QueueOrder, queueOrderFrom, queueRows } from './queue-rows';

const ORDER_KEY = 'lazy.queue.order';

export function queueView({ projects, context: { globalState } }: App): SidebarView {
  const awaiting = new Feed(projects, {
    read: (project) => project.all('lazy/tasks/reviewQueue', {}),
    isAffected: (changes) => touches(changes, ['task', 'thread', 'raised']),
  });
  const order = (): QueueOrder => queueOrderFrom(globalState.get(ORDER_KEY));

  const draw = (view: TreeView<RowNode>): Row[] => {
    const count = projects.all.flatMap((project) => valueOf(awaiting.get(project)) ?? []).length;
    view.badge =
      count === 0 ? undefined : { value: count, tooltip: `${counted(count, 'task')} to review` };
    setDescription(view, count === 0 ? '' : String(count));
    return projectRows(
      projects.all.map((project) => ({
        root: project.root,
        name: project.name,
        rows: mapReading(awaiting.get(project), (tasks) => queueRows(project.root, tasks, order())),
      })),
    );
  };
  const rows = new RowView('lazy.queue', draw, [projects.onDidChange, awaiting.onDidChange]);

  // A key binding can name the order. The view's title bar passes a row instead.
  const sort = registerCommand('lazy.queue.sort', async (given: unknown) => {
    const chosen = typeof given === 'string' ? queueOrderFrom(given) : await pickOrder(order());
    if (chosen === undefined) return;
    await globalState.update(ORDER_KEY, chosen);
    rows.redraw();
  });
  return { rows, feeds: [awaiting], commands: [sort] };
}

async function pickOrder(current: QueueOrder): Promise<QueueOrder | undefined> {
  const items = Object.entries(QUEUE_ORDERS).map(([order, { title }]) => ({
    label: title,
    description: order === current ? 'current' : undefined,
    order: order as QueueOrder,
  }));
  return (await window.showQuickPick(items, { placeHolder: 'Sort the review queue' }))?.order;
}
