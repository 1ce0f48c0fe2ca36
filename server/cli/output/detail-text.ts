import { memberBehind } from '../../../shared/member-name';
import { plainText } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import { renderPendingSteps } from './step-text';
import { indent, section } from './style';
import { paragraphs } from './task-text';

export function landing({
  code,
  status,
  target,
  landed,
  reverted,
  followThrough,
}: TaskDetail): string {
  const facts = [`Landed on ${target} as ${landed?.slice(0, 7) ?? ''}.`];
  if (reverted !== null) {
    facts.push(
      `Reverted by ${reverted.task} (${reverted.commit.slice(0, 7)}).`,
      `"lazy reopen ${code}" brings its work back.`,
    );
  }
  return paragraphs(
    status === 'complete' ? facts.join(' ') : '',
    renderPendingSteps(followThrough),
  );
}

export function queuedFeedback(task: TaskDetail): string {
  const text = task.queuedFeedback
    .map((feedback) => {
      const [member, body] = [memberBehind(feedback), plainText(feedback.body).trimEnd()];
      return member === null ? body : `From ${member}:\n${indent(body)}`;
    })
    .join('\n\n');
  return section('Feedback queued for the next turn', text);
}
