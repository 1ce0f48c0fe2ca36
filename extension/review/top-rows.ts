import { TreeItemCollapsibleState } from 'vscode';
import { plainText } from '../../shared/plain-text';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { ENDED } from '../../shared/task-status';
import { isSignedOut } from '../connection/signed-out';
import { type RequestRow, requestRows } from '../forge/request-rows';
import { serviceRows } from '../services/service-rows';
import { taskContextValue } from '../sidebar/context-value';
import { taskLook } from '../sidebar/tasks/task-look';
import type { TaskRef } from '../task-ref';
import { verifyRows } from '../terminals/verify-rows';
import { themeIcon } from '../ui/theme-icon';
import { label } from '../ui/untrusted-text';
import { denialRows } from './denial-rows';
import { type Arrangement, filesRow } from './files-section';
import { problemRow } from './gate-rows';
import { gateRow, gatesRow } from './gates-section';
import { regionsRow } from './regions-section';
import type { Review } from './review';
import { infoRow, LONGEST_TITLE, LONGEST_TOOLTIP, type Row } from './row';

const { None, Collapsed, Expanded } = TreeItemCollapsibleState;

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
    iconPath: themeIcon(icon),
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
    iconPath: icon && themeIcon(icon),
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
