import { Refusal } from '../../../shared/refusal';
import { renderReview } from '../output/review-text';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';

export const reviewCommands: Register = (program, action) => {
  program
    .command('review')
    .description("have a fresh, read-only agent review a task's work")
    .argument('<task>')
    .option('--fix', 'send what it finds straight to the agent that wrote the work')
    .option('--no-fix', 'do not, whatever review.auto_fix says')
    .option('--list', 'show the reviews that it has had, and run none')
    .action(action(review));
};

async function review(
  session: Session,
  task: string,
  options: { fix?: boolean; list?: boolean },
): Promise<void> {
  if (options.list) {
    const reviews = await session.all('lazy/reviews/list', { task });
    return session.print(
      reviews,
      () => paragraphs(...reviews.map(renderReview)) || `${task} has had no review.`,
    );
  }
  session.onInterrupt(`The review goes on. To read it later: lazy review ${task} --list`);
  const result = await session.call('lazy/reviews/run', { task, fix: options.fix });
  if (result.verdict === 'failed') {
    throw new Refusal('review_failed', `The review failed. ${result.failure ?? ''}`, {
      next: `"lazy watch ${task}" has the reviewer's output. To try again:`,
      command: `lazy review ${task}`,
    });
  }
  const { status } = await session.call('lazy/tasks/get', { task });
  const fixing = status === 'working' ? `The agent is working on it: lazy wait ${task}` : '';
  await session.print(result, () => paragraphs(renderReview(result), fixing));
}
