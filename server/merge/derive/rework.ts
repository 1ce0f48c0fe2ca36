import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { withSuffix } from '../../../shared/task-code';
import type { Task } from '../../store/task-table';
import { changeRange } from '../../tasks/change-range';
import { storeDraft } from '../../tasks/draft';
import { findTaskTo } from '../../tasks/find-task';
import { whereIsWork } from '../../tasks/landed-work';
import { revertOf } from '../../tasks/reverted';
import { fill } from '../../turns/compose-prompt';
import { describeEarlierWork, quoted, withContext } from './earlier-work';
import landedWork from './prompts/landed-work.md?raw';
import { draftSuccessor, type SuccessorCollaborators } from './successor';

/** A follow-up on a task that has landed, with that task as its context. */
export async function reworkTask(
  collaborators: SuccessorCollaborators,
  params: Params<'lazy/tasks/rework'>,
  call: Call,
): Promise<Task> {
  const { store, repository } = collaborators;
  const original = findTaskTo(store, 'rework', params.task);
  const { code, goal } = original;
  await requireWorkThere(collaborators, original);
  if (params.goal === undefined && !params.prompt?.trim()) {
    throw new Refusal(
      'nothing_to_rework',
      `Nothing says what is to change in the work of ${code}.`,
      {
        next: 'Give a goal or a prompt.',
        command: `lazy rework ${code} --prompt "…"`,
      },
    );
  }
  const context = fill(landedWork, {
    code,
    commit: store.accepts.lastLanded(original.id)?.squash ?? original.head ?? '',
    instructions: quoted(`${goal}\n\n${store.prompts.latest(original.id).prompt}`),
    work: await describeEarlierWork(
      collaborators,
      original,
      await changeRange(repository, original),
    ),
  });
  const wish = {
    ...params,
    goal: params.goal ?? `Rework: ${goal}`,
    prompt: withContext(params.prompt ?? '', context),
    type: params.type ?? 'rework',
    codeHint: params.goal ?? withSuffix(code, 'rework'),
  };
  return storeDraft(
    store,
    await draftSuccessor(collaborators, 'rework', original, wish, call),
    call,
  );
}

async function requireWorkThere(collaborators: SuccessorCollaborators, task: Task): Promise<void> {
  const { store } = collaborators;
  const { code } = task;
  const gone = (why: string): Refusal =>
    new Refusal('task_reverted', `${why}, so there is nothing to build on.`, {
      next: 'Reopen it, and give its agent feedback.',
      command: `lazy reopen ${code}`,
    });
  if (revertOf(store, task) !== null) throw gone(`${code} has been reverted`);
  const accept = store.accepts.lastLanded(task.id);
  const found = accept === null ? null : await whereIsWork(collaborators, task, accept);
  // A commit that its target no longer has may only have been rebased.
  if (found?.kind === 'reverted' || found?.kind === 'closed') {
    throw gone(`${code} went into ${found.lostWith.code}, which has been ${found.kind}`);
  }
}
