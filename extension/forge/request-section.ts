import {
  checksText,
  checkWord,
  holdText,
  requestState,
  requestTitle,
  retryText,
  shownChecks,
  unpushedText,
} from '../../shared/forge-wording';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { problemText } from '../../shared/refusal';
import { blockquote, blocks, bullets, webLink } from '../ui/markdown-text';
import { safeInline } from '../ui/safe-markdown';

/** A task's pull request, for its previewed page. */
export function requestSection(task: TaskSummary): string {
  const { pullRequest: request } = task;
  if (!request) return '';
  const { problem } = request;
  const notes = [retryText(request), unpushedText(task), holdText(request), checksText(request)];
  return blocks(
    `## ${webLink(requestTitle(request), request.url)}`,
    safeInline(`It is ${requestState(request).replace('draft', 'a draft')}, into ${request.base}.`),
    problem && blockquote(problemText(problem)),
    ...notes.map((note) => note && safeInline(note)),
    bullets(
      shownChecks(request).map(
        ({ name, state, url }) => `${webLink(name, url)}: ${checkWord(state)}`,
      ),
    ),
  );
}
