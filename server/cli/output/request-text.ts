import type { CiState } from '../../../shared/forge';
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
} from '../../../shared/forge-wording';
import { oneLine } from '../../../shared/plain-text';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { renderProblem } from './failure';
import { type Colour, indent, paint } from './style';

const CHECKS_SHOWN = 20;
const COLOURS: Record<CiState, Colour> = { failed: 'red', pending: 'yellow', passed: 'green' };

/** A task's pull request, or nothing if it has none. */
export function renderRequest(task: TaskSummary): string {
  const { pullRequest: request } = task;
  if (request === null) return '';
  const checks = shownChecks(request);
  const lines = [
    webUrl(request.url),
    unpushedText(task),
    checksText(request),
    ...checks
      .slice(0, CHECKS_SHOWN)
      .map(({ name, state, url }) =>
        `  ${paint(COLOURS[state], checkWord(state).padEnd(7))} ${name}  ${url ?? ''}`.trimEnd(),
      ),
    checks.length > CHECKS_SHOWN && `  and ${checks.length - CHECKS_SHOWN} more`,
    holdText(request),
    request.problem && renderProblem(request.problem, paint),
    retryText(request),
  ];
  const title = `${paint('bold', requestTitle(request))}  ${requestState(request)}, into ${oneLine(request.base)}`;
  return `${title}\n${indent(lines.filter(Boolean).join('\n'))}`;
}
