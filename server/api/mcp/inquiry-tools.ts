import { words } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { heldProblem } from '../../../shared/task-actions';
import { requestReview } from '../../review/agent-reviews/reviews';
import { askRoute } from '../../review/threads/ask-route';
import { waitForAnswer } from '../../review/threads/asks';
import { postMessage } from '../../review/threads/post-message';
import type { Task } from '../../store/task-table';
import { act } from './acting';
import { clipped, fitting, PAGE_BYTES } from './paging';
import { taskToActOn } from './scope';
import { taskField } from './task-fields';
import type { RegisterTools } from './tool-kit';

/** Of one finding or statement, so that a page has room for several. */
const STATEMENT_BYTES = 2000;

/** The tools that have another agent read a task's work, and wait for what it says. */
export const inquiryTools: RegisterTools = (kit) => {
  if (!kit.mayAct) return;
  const { server, services } = kit;

  server.registerTool(
    'lazy_ask',
    {
      description:
        "Asks a task's agent a question about its work, and returns the answer. That agent can change nothing while it answers; for a change, use lazy_unblock. The task's turn must have ended.",
      inputSchema: { task_id: taskField(kit), question: words.describe('What you want to know.') },
    },
    ({ task_id: name, question: body }, extra) =>
      act(kit, extra, async (call) => {
        const found = taskToActOn(kit, name, 'subtasks');
        requireFreeToAnswer(found);
        const task = found.code;
        const { id: message } = await postMessage(services, { task, intent: 'ask', body }, call);
        const { ask, answer } = await waitForAnswer(services.store, { task, message }, call);
        if (answer !== null) {
          return { code: task, answer: clipped(answer.body, PAGE_BYTES, restIn('threads')) };
        }
        if (ask.problem) throw Refusal.from(ask.problem);
        throw new Refusal('ask_withdrawn', 'A person has withdrawn the question.', {
          next: 'Go on without the answer.',
        });
      }),
  );

  server.registerTool(
    'lazy_review',
    {
      description:
        "Has a fresh, read-only agent review a task whose turn has ended, and returns its verdict and findings. Serious findings hold the accept until the task's agent has worked on them; lazy_unblock takes them along, and no new review can be had before that.",
      inputSchema: { task_id: taskField(kit) },
    },
    ({ task_id: name }, extra) =>
      act(kit, extra, async (call) => {
        const { code } = taskToActOn(kit, name, 'subtasks');
        const review = await requestReview(services, { task: code }, call);
        const { head, verdict, failure, findings } = review;
        const cut = (text: string | null): string | null =>
          text && clipped(text, STATEMENT_BYTES, restIn('reviews'));
        const shown = fitting(
          findings.map((finding) => ({ ...finding, body: cut(finding.body) })),
          PAGE_BYTES - 2 * STATEMENT_BYTES,
        );
        return {
          code,
          status: services.store.tasks.withCode(code)?.status,
          head,
          verdict,
          failure: cut(failure),
          findings: shown,
          finding_count: findings.length,
          ...(shown.length < findings.length && { more: `There are more. ${restIn('reviews')}` }),
          security: cut(review.security),
          data_integrity: cut(review.dataIntegrity),
          holds_accept: review.holdsAccept,
        };
      }),
  );
};

function restIn(section: string): string {
  return `lazy_show has them, in section "${section}".`;
}

/** A person's question can queue for hours. An agent's would hold its turn, and its slot, that long. */
function requireFreeToAnswer(task: Task): void {
  const { problem, waitsFor } = askRoute(task);
  const obstacle = problem ?? heldProblem(task);
  if (obstacle !== null) throw Refusal.from(obstacle);
  if (waitsFor === null) return;
  throw new Refusal('wrong_status', `${task.code} is working, so it cannot answer now.`, {
    next: 'Wait for its turn to end with lazy_wait, then ask.',
  });
}
