import { isSignedOut } from '../../connection/signed-out';
import { problemMarkdown } from '../../ui/markdown-text';
import type { Reading } from './reading';
import { type Row, rowId } from './row';

export interface ProjectContent {
  root: string;
  name: string;
  rows: Reading<Row[]>;
}

/** A row for each project when there are several, leaving out those with nothing to show. */
export function projectRows(projects: ProjectContent[], whenEmpty?: string): Row[] {
  const [only] = projects;
  if (only !== undefined && projects.length === 1)
    return rowsOrReason(only.root, only.root, only.rows);
  return projects.flatMap(({ root, name, rows }): Row[] => {
    const children = rowsOrReason(root, root, rows);
    if (children.length === 0 && whenEmpty === undefined) return [];
    return [
      {
        id: rowId(root),
        label: name,
        description: children.length === 0 ? whenEmpty : '',
        icon: { id: 'repo' },
        contextValue: 'project:',
        subject: { root },
        children,
        isExpanded: true,
      },
    ];
  });
}

/** The rows, or one that says why they cannot be shown. */
export function rowsOrReason(root: string, parentId: string, rows: Reading<Row[]>): Row[] {
  const id = rowId(parentId, rows.kind);
  switch (rows.kind) {
    case 'ready':
      return rows.value;
    case 'loading':
      return [{ id, label: 'Loading…', icon: { id: 'loading~spin' } }];
    case 'down':
      if (isSignedOut(rows)) {
        return [
          {
            id,
            label: 'You are signed out',
            description: 'click to log in',
            icon: { id: 'sign-in' },
            tooltip: problemMarkdown(rows.problem),
            onClick: { command: 'lazy.login', argument: root },
          },
        ];
      }
      return [
        {
          id,
          label: 'The daemon is down',
          description: 'click to reconnect',
          icon: { id: 'debug-disconnect', color: 'list.errorForeground' },
          tooltip: problemMarkdown(rows.problem),
          onClick: { command: 'lazy.reconnect', argument: root },
        },
      ];
    case 'failed':
      return [
        {
          id,
          label: 'This could not be read',
          description: 'click to try again',
          icon: { id: 'error', color: 'list.errorForeground' },
          tooltip: problemMarkdown(rows.problem),
          onClick: { command: 'lazy.sidebar.reread', argument: root },
        },
      ];
  }
}

/** Ends a list that has another page. */
export function moreRows(root: string, next: string | null, command: `lazy.${string}`): Row[] {
  if (next === null) return [];
  const onClick = { command, argument: root };
  return [{ id: rowId(root, command), label: 'Show More', icon: { id: 'ellipsis' }, onClick }];
}
