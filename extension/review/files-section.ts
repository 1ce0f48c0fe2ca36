import { ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import type { DiffScope } from '../../shared/diff-document';
import { capitalized, counted } from '../../shared/plain-text';
import type { Problem } from '../../shared/refusal';
import type { ChangeList } from '../diffs/change-lists';
import { lineCounts } from '../../shared/change-wording';
import { scopeName } from '../diffs/change-text';
import { contextValue } from '../sidebar/context-value';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';
import { FileRows } from './file-rows';
import type { Entry, Layout } from './file-tree';
import { type Fix, problemRow } from './gate-rows';
import { gateRow, commandOf } from './gates-section';
import type { Review } from './review';
import { infoRow, type Look, type Row } from './row';
import type { Snapshot } from './snapshot';

export interface Arrangement {
  layout: Layout;
  entries: readonly Entry[];
}

export function filesRow(
  ref: TaskRef,
  review: Review,
  snapshot: Snapshot,
  arranged: Arrangement,
): Row {
  const { list, regions } = snapshot;
  const scope = 'files' in list ? list.scope : review.scope;
  const region = regions.find(({ id }) => scope.kind === 'region' && id === scope.region);
  const name = region?.title ?? scopeName(scope);
  const item: Look = {
    label: label(capitalized(name)),
    iconPath: new ThemeIcon(scope.kind === 'branch' ? 'diff-multiple' : 'filter-filled'),
    collapsibleState: TreeItemCollapsibleState.Expanded,
    contextValue: contextValue('files'),
  };
  const row = { key: 'files', ref, item: () => item };
  if (!('files' in list)) return { ...row, children: () => [noListRow(ref, list, scope)] };

  const { files, conflicts, reviewed, to } = list;
  const isViewed = review.isViewed.bind(review);
  const progress = [files.filter(isViewed).length, files.length].map((n) => n.toLocaleString('en'));
  if (files.length > 0) item.description = `${progress.join('/')} viewed · ${lineCounts(files)}`;
  item.tooltip = `${counted(files.length, 'file')} changed, up to commit ${to.slice(0, 7)}`;
  const unlisted = conflicts.filter((path) => !files.some((change) => change.path === path));
  const notes = [
    ...(scope.kind === 'since_review' && reviewed === null
      ? [infoRow(ref, 'info', 'Not reviewed before, so this is the whole branch')]
      : []),
    ...unlisted.map((file) =>
      infoRow(
        ref,
        'warning',
        `${file} conflicted with a sync`,
        commandOf(ref, { kind: 'file', file }),
      ),
    ),
    ...(files.length === 0 ? [infoRow(ref, 'info', whyEmpty(list))] : []),
  ];
  const rows = new FileRows(list, snapshot, arranged.layout, isViewed);
  return { ...row, children: () => [...notes, ...rows.of(arranged.entries)] };
}

function whyEmpty({ scope, reviewed }: ChangeList): string {
  const wasReviewed = scope.kind === 'since_review' && reviewed !== null;
  return wasReviewed ? 'Nothing new since your last review' : 'No committed changes';
}

/** A turn or a region can be gone, and then the way on is another scope. */
function noListRow(ref: TaskRef, problem: Problem, scope: DiffScope): Row {
  const row = problemRow(problem, 'problem');
  const fix: Fix | null =
    scope.kind === 'branch' ? row.fix : { kind: 'command', command: 'lazy.chooseScope' };
  return gateRow(ref, { ...row, weight: 'note', icon: 'info', fix });
}
