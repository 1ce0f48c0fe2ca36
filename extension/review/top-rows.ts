import { type Command, ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import type { DiffScope } from '../../shared/diff-document';
import { counted, plainText } from '../../shared/plain-text';
import type { Region } from '../../shared/protocol/reports';
import type { TaskSummary } from '../../shared/protocol/tasks';
import type { Problem } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { ChangeList } from '../diffs/change-lists';
import { lineCounts } from '../../shared/change-wording';
import { scopeName } from '../diffs/change-text';
import { isSignedOut } from '../connection/signed-out';
import { type RequestRow, requestRows } from '../forge/request-rows';
import { serviceRows } from '../services/service-rows';
import { contextValue, taskContextValue } from '../sidebar/context-value';
import { taskLook } from '../sidebar/tasks/task-look';
import type { TaskRef } from '../task-ref';
import { verifyRows } from '../terminals/verify-rows';
import { label } from '../ui/untrusted-text';
import { denialRows } from './denial-rows';
import { FileRows } from './file-rows';
import type { Entry, Layout } from './file-tree';
import { type Fix, type GateRow, gateRows, problemRow } from './gate-rows';
import type { Review } from './review';
import type { Look, Row } from './row';
import type { Snapshot } from './snapshot';

const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
const DETAILS_UNFOLDED = 3;
const LONGEST_TITLE = 200;
const LONGEST_TOOLTIP = 2000;
const COLORS: Partial<Record<GateRow['weight'], string>> = {
  gate: 'list.errorForeground',
  warning: 'list.warningForeground',
};

export interface Arrangement {
  layout: Layout;
  entries: readonly Entry[];
}

/** The task, what stands before its accept, its regions, the ways to try it, and its files. */
export function topRows(review: Review, arrangement: Arrangement): Row[] {
  const { current: ref, project, snapshot, problem } = review;
  if (ref === null || project === undefined) return [];
  if (isSignedOut(project.state)) {
    const command = { title: 'Log In', command: 'lazy.login', arguments: [project.root] };
    return [infoRow(ref, 'sign-in', 'You are signed out. Click to log in', command)];
  }
  if (project.state.kind === 'down') {
    const command = { title: 'Reconnect', command: 'lazy.reconnect', arguments: [project.root] };
    return [infoRow(ref, 'debug-disconnect', 'Not connected. Click to reconnect', command)];
  }
  if (problem !== null) return [gateRow(ref, problemRow(problem, 'problem'))];
  if (snapshot === null) return [infoRow(ref, 'loading~spin', 'Loading…')];
  const { task, regions, services } = snapshot;
  const canLand = task.status !== 'backlog' && !ENDED.includes(task.status);
  return [
    taskRow(ref, task),
    ...(canLand ? [gatesRow(ref, review.gates, snapshot)] : []),
    ...requestRows(ref, task).map((row) => requestRow(ref, row)),
    ...denialRows(ref, snapshot.denials),
    // One region is the whole change.
    ...(regions.length > 1 ? [regionsRow(ref, regions, review.scope)] : []),
    ...verifyRows(ref, snapshot),
    ...('remedy' in services
      ? [gateRow(ref, { ...problemRow(services, 'services'), weight: 'note', icon: 'globe' })]
      : serviceRows(ref, services)),
    filesRow(ref, review, snapshot, arrangement),
  ];
}

function taskRow(ref: TaskRef, task: TaskSummary): Row {
  const { words: standing, icon } = taskLook(task);
  const item = {
    label: label(task.goal),
    description: label(standing),
    tooltip: plainText(`${task.goal}\n${task.code}, ${standing}\n${task.branch} → ${task.target}`),
    iconPath: new ThemeIcon(icon.id, icon.color ? new ThemeColor(icon.color) : undefined),
    contextValue: taskContextValue(task),
    command: { title: 'Show Task', command: 'lazy.showTask', arguments: [ref] },
  };
  return { key: 'task', ref, item: () => item };
}

function requestRow(ref: TaskRef, row: RequestRow): Row {
  const { id, icon, onClick, children, isExpanded } = row;
  const item = {
    label: label(row.label.slice(0, LONGEST_TITLE)),
    description: label(row.description ?? ''),
    tooltip: plainText(row.explanation.slice(0, LONGEST_TOOLTIP)),
    iconPath: icon && new ThemeIcon(icon.id, icon.color ? new ThemeColor(icon.color) : undefined),
    collapsibleState: children.length === 0 ? None : isExpanded ? Expanded : Collapsed,
    contextValue: row.contextValue,
    command: onClick && { title: 'Open', command: onClick.command, arguments: [onClick.argument] },
  };
  // VS Code keeps a row folded if it first came that way.
  const key = isExpanded ? `${id} open` : id;
  return {
    key,
    ref,
    item: () => item,
    children: () => children.map((each) => requestRow(ref, each)),
  };
}

function gatesRow(ref: TaskRef, gates: Review['gates'], snapshot: Snapshot): Row {
  const rows =
    gates === null
      ? []
      : 'gates' in gates
        ? gateRows(gates, snapshot)
        : [problemRow(gates, 'unknown')];
  const open = rows.filter(({ weight }) => weight === 'gate').length;
  const item: Look = { collapsibleState: rows.length === 0 ? None : Expanded };
  if (gates !== null && open === 0) {
    item.label = 'Ready to accept';
    item.iconPath = new ThemeIcon('pass', new ThemeColor('testing.iconPassed'));
  } else {
    item.label = 'Before you can accept';
    item.description = gates === null ? 'checking…' : String(open);
    item.iconPath = new ThemeIcon('checklist');
  }
  // VS Code keeps a row folded if it first came without children.
  const key = rows.length === 0 ? 'no gates' : 'gates';
  return { key, ref, item: () => item, children: () => rows.map((row) => gateRow(ref, row)) };
}

function gateRow(ref: TaskRef, row: GateRow): Row {
  const { key, weight, icon, title, description, explanation, fix, guarded, details = [] } = row;
  const color = COLORS[weight];
  const folding = details.length > DETAILS_UNFOLDED ? Collapsed : Expanded;
  const item = {
    label: label(title.slice(0, LONGEST_TITLE)),
    description: description && label(description),
    tooltip: plainText(explanation.slice(0, LONGEST_TOOLTIP)),
    accessibilityInformation: { label: label(`${title} ${description ?? ''}`) },
    iconPath: new ThemeIcon(icon, color === undefined ? undefined : new ThemeColor(color)),
    collapsibleState: details.length === 0 ? None : folding,
    command: fix === null ? undefined : commandOf(ref, fix),
    contextValue: guarded && contextValue('file', 'protected', guarded.decision ?? 'undecided'),
  };
  const children = (): Row[] => details.map((each) => gateRow(ref, each));
  return { key, ref, file: guarded?.path, item: () => item, children };
}

function commandOf(ref: TaskRef, fix: Fix): Command {
  const run = (command: string, more: object = {}): Command => ({
    title: 'Go to the Fix',
    command,
    arguments: [{ ref, ...more }],
  });
  switch (fix.kind) {
    case 'file':
      return run('lazy.openFileDiff', { file: fix.file, line: fix.line });
    case 'raised':
      return run('lazy.decideRaised', { item: fix.item });
    case 'thread':
      return run('lazy.revealThread', { thread: fix.thread });
    case 'command':
      return run(fix.command);
    case 'remedy':
      return run('lazy.followGate', { problem: fix.problem });
  }
}

function regionsRow(ref: TaskRef, regions: readonly Region[], scope: DiffScope): Row {
  const rowOf = (region: Region): Row => {
    const isShown = scope.kind === 'region' && scope.region === region.id;
    const next: DiffScope = isShown ? { kind: 'branch' } : { kind: 'region', region: region.id };
    const hint = isShown ? 'Click to show the whole branch.' : 'Click to show only its files.';
    const item = {
      label: label(region.title),
      description: regionFacts(region),
      tooltip: plainText([region.title, region.summary, hint].filter(Boolean).join('\n')),
      iconPath: new ThemeIcon(isShown ? 'filter-filled' : 'filter'),
      command: { title: 'Show Region', command: 'lazy.chooseScope', arguments: [{ scope: next }] },
    };
    return { key: region.id, ref, item: () => item };
  };
  const item = {
    label: 'Regions',
    description: String(regions.length),
    iconPath: new ThemeIcon('layers'),
    collapsibleState: Collapsed,
  };
  return { key: 'regions', ref, item: () => item, children: () => regions.map(rowOf) };
}

export function regionFacts(region: Region): string {
  return [counted(region.fileCount, 'file'), lineCounts([region]), region.tier].join(' · ');
}

function filesRow(ref: TaskRef, review: Review, snapshot: Snapshot, arranged: Arrangement): Row {
  const { list, regions } = snapshot;
  const scope = 'files' in list ? list.scope : review.scope;
  const region = regions.find(({ id }) => scope.kind === 'region' && id === scope.region);
  const name = region?.title ?? scopeName(scope);
  const item: Look = {
    label: label(name.charAt(0).toUpperCase() + name.slice(1)),
    iconPath: new ThemeIcon(scope.kind === 'branch' ? 'diff-multiple' : 'filter-filled'),
    collapsibleState: Expanded,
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

function infoRow(ref: TaskRef, icon: string, text: string, command?: Command): Row {
  const item = { label: label(text), iconPath: new ThemeIcon(icon), command };
  return { key: `info ${text}`, ref, item: () => item };
}
