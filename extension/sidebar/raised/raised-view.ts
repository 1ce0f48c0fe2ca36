import type { TreeView } from 'vscode';
import type { App } from '../../app';
import { type Changes, type Project, touches } from '../../connection/project';
import type { TaskRef } from '../../task-ref';
import { registerCommand } from '../../ui/command';
import { setDescription } from '../../ui/set-description';
import { showPage } from '../pages';
import type { SidebarView } from '../sidebar-view';
import { Feed, openIds, type Source } from '../tree/feed';
import { projectRows } from '../tree/frame-rows';
import { mapReading, readPages, valueOf } from '../tree/reading';
import type { Row } from '../tree/row';
import { type RowNode, RowView } from '../tree/row-view';
import { decisionCommands } from './decide';
import { decidedRowId, openCounts, type RaisedQueue, raisedRows } from './raised-rows';

const ITEMS_PER_PAGE = 100;

export function raisedView(app: App): SidebarView {
  const { projects } = app;
  const open = new Feed(projects, source('open'));
  const decided: Feed<RaisedQueue> = new Feed(projects, {
    ...source('decided'),
    isWanted: ({ root }) => rows.view.visible && rows.wasExpanded(decidedRowId(root)),
  });

  const draw = (view: TreeView<RowNode>): Row[] => {
    setDescription(
      view,
      openCounts(projects.all.flatMap((project) => valueOf(open.get(project)) ?? [])),
    );
    return projectRows(
      projects.all.map((project) => ({
        root: project.root,
        name: project.name,
        rows: mapReading(open.get(project), (queue) =>
          raisedRows(project.root, queue, decided.get(project)),
        ),
      })),
    );
  };
  const rows = new RowView(
    'lazy.raised',
    draw,
    [projects, open, decided].map(({ onDidChange }) => onDidChange),
  );
  const commands = [
    registerCommand('lazy.raised.showMore', (root: string) => open.showMore(projects.get(root))),
    registerCommand('lazy.raised.showMoreDecided', (root: string) =>
      decided.showMore(projects.get(root)),
    ),
    registerCommand('lazy.raised.show', ({ ref, item }: { ref: TaskRef; item: string }) =>
      showPage({ kind: 'raised', root: ref.project, id: item }),
    ),
    ...decisionCommands(app),
  ];
  return { rows, feeds: [open, decided], commands };
}

function source(show: 'open' | 'decided'): Source<RaisedQueue> {
  return {
    read: (project: Project, pages: number) =>
      readPages(pages, (cursor) =>
        project.call('lazy/raised/queue', { show, cursor, limit: ITEMS_PER_PAGE }),
      ),
    isAffected: (changes: Changes) => touches(changes, ['raised']),
    // An item's state also depends on whether its task has ended.
    key: openIds,
  };
}
