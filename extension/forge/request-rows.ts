import type { CiState } from '../../shared/forge';
import {
  checksText,
  checkWord,
  holdText,
  requestState,
  requestTitle,
  retryText,
  shownChecks,
  unpushedText,
  webUrl,
} from '../../shared/forge-wording';
import type { PullRequestView } from '../../shared/protocol/forge';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { contextValue } from '../sidebar/context-value';
import { dotted, type Icon, type Row, rowId } from '../sidebar/tree/row';
import type { TaskRef } from '../task-ref';

const CHECKS_SHOWN = 100;

const STATE_ICONS: Record<string, Icon> = {
  open: { id: 'git-pull-request', color: 'charts.green' },
  draft: { id: 'git-pull-request-draft' },
  merged: { id: 'git-merge', color: 'charts.purple' },
  closed: { id: 'git-pull-request-closed' },
};

const CHECK_ICONS: Record<CiState, Icon> = {
  failed: { id: 'error', color: 'testing.iconFailed' },
  pending: { id: 'circle-large-outline', color: 'testing.iconQueued' },
  passed: { id: 'pass', color: 'testing.iconPassed' },
};

/** A row without Markdown, which the Tasks view and the review view can both show. */
export interface RequestRow extends Omit<Row, 'tooltip' | 'children'> {
  explanation: string;
  children: RequestRow[];
}

/** A task's pull request, with what is wrong and its checks below it. None if it has no request. */
export function requestRows(ref: TaskRef, task: TaskSummary): RequestRow[] {
  const { pullRequest: request } = task;
  if (!request) return [];
  const id = rowId(ref.project, task.id, 'request');
  const { problem } = request;
  const leaf = (
    key: string,
    label: string,
    icon: Icon,
    more: Partial<RequestRow> = {},
  ): RequestRow => ({
    ...{ id: rowId(id, key), label, icon, explanation: label, children: [] },
    ...more,
  });
  const [hold, unpushed] = [holdText(request), unpushedText(task)];
  const children = [
    problem &&
      leaf('problem', problem.message, CHECK_ICONS.failed, {
        description: retryText(request) ?? '',
        explanation: lines(problem.message, problem.remedy.next, retryText(request)),
        onClick: { command: 'lazy.tasks.showProblem', argument: { ref, problem } },
      }),
    unpushed !== null && leaf('unpushed', unpushed, { id: 'repo-push' }),
    hold !== null && leaf('hold', hold, { id: 'lock', color: 'list.warningForeground' }),
    ...shownChecks(request)
      .slice(0, CHECKS_SHOWN)
      .map(({ name, state, url }, at) =>
        leaf(`check ${at}`, name, CHECK_ICONS[state], {
          description: checkWord(state),
          explanation: lines(name, url),
          onClick:
            url === null
              ? undefined
              : { command: 'lazy.openPullRequest', argument: { ref, check: url } },
        }),
      ),
  ];
  return [
    {
      id,
      label: requestTitle(request),
      description: dotted(requestState(request), checksText(request)),
      icon: STATE_ICONS[requestState(request)],
      explanation: lines(...requestFacts(request), webUrl(request.url)),
      contextValue: contextValue('request', request.state !== 'merged' && 'followed'),
      subject: { ref },
      onClick: { command: 'lazy.openPullRequest', argument: { ref } },
      children: children.filter((row) => typeof row === 'object' && row !== null),
      isExpanded: problem !== null || hold !== null || request.ci?.state === 'failed',
    },
  ];
}

/** A line each, for a tooltip. */
export function requestFacts(request: PullRequestView): string[] {
  return [
    `${requestTitle(request)}: ${requestState(request)}, into ${request.base}`,
    checksText(request),
    holdText(request),
    request.problem?.message,
    retryText(request),
  ].filter((fact) => typeof fact === 'string');
}

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join('\n');
}
