import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import type { Task } from '../../store/task-table';

export function targetMissing({ code, parent, target }: Task, remote: string): Refusal {
  if (parent === null) {
    return new Refusal('target_not_on_forge', `${code} targets ${target}, which the forge lacks.`, {
      next: `Push that branch, or move the task onto another with "lazy reparent ${code}".`,
      command: `git push ${shellQuote(remote)} ${shellQuote(target)}`,
    });
  }
  const message = `${code} is a subtask of ${parent}, which has not been submitted.`;
  return new Refusal('parent_not_submitted', message, {
    next: `Its request targets the branch of ${parent}, so submit that first. Or accept ${code} into it.`,
    command: `lazy submit ${parent}`,
    action: { title: `Submit ${parent}`, method: 'lazy/forge/submit', params: { task: parent } },
  });
}
