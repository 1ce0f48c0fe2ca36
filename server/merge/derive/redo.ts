import type { Call } from '../../../shared/call';
import type { RepoPath } from '../../../shared/ids';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { withSuffix } from '../../../shared/task-code';
import { ENDED } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { abandonTask } from '../../tasks/abandon';
import { waitFor } from '../../tasks/after';
import { changeRange } from '../../tasks/change-range';
import { withCurrentHead } from '../../tasks/current-head';
import { storeDraft, type TaskDraft } from '../../tasks/draft';
import { findTaskTo } from '../../tasks/find-task';
import { joinInPlaceOf } from '../../tasks/rivals';
import { lineOf } from '../../tasks/tree';
import { fill } from '../../turns/compose-prompt';
import { describeEarlierWork, withContext } from './earlier-work';
import earlierAttempt from './prompts/earlier-attempt.md?raw';
import { draftSuccessor, type SuccessorCollaborators } from './successor';

type Collaborators = SuccessorCollaborators & Parameters<typeof abandonTask>[0];

/** Closes a task and puts a new one in its place, in one transaction. */
export async function redoTask(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/redo'>,
  call: Call,
): Promise<{ task: Task; replaced: Task; keptFiles: RepoPath[] }> {
  const { store } = collaborators;
  const { old, draft } = await draftRedo(collaborators, params, call);
  const given = params.reason?.trim();
  const reason = given ? `To be redone: ${given}` : 'To be redone';
  if (old.status === 'abandoned') {
    const task = store.transaction(() => {
      // It has a closing reason already.
      if (given) store.journal.add(old.id, reason, call.actor);
      return storeDraft(store, draft, call);
    });
    return { task, replaced: old, keptFiles: [] };
  }

  const closing = { task: old.code, reason, allowDirty: true };
  const closed = await abandonTask(collaborators, 'close', closing, call, (ending) =>
    handOver(store, ending, draft.insert(call.actor)),
  );
  return { task: store.tasks.get(draft.id), replaced: closed.task, keptFiles: closed.keptFiles };
}

/** The task and what would replace it. It refuses what a redo would, and stores nothing. */
export async function draftRedo(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/redo'>,
  call: Call,
): Promise<{ old: Task; draft: TaskDraft }> {
  const { store, repository } = collaborators;
  const old = await withCurrentHead(collaborators, findTaskTo(store, 'redo', params.task));
  const work = await describeEarlierWork(collaborators, old, await changeRange(repository, old));
  const prompt = withContext(
    params.prompt ?? store.prompts.latest(old.id).prompt,
    work === '' ? '' : fill(earlierAttempt, { code: old.code, work }),
  );
  const codeHint = params.goal ?? withSuffix(old.code, 'redo');
  const draft = await draftSuccessor(
    collaborators,
    'redo',
    old,
    { ...params, prompt, codeHint },
    call,
  );
  requireOutside(store, draft, old);
  return { old, draft };
}

/** What waited for the old task, or was to be built on it, goes to the new one; so does its own wait. */
function handOver(store: Store, old: Task, task: Task): void {
  joinInPlaceOf(store, old, task);
  for (const child of store.tasks.children(old.code)) {
    if (child.base !== null || ENDED.includes(child.status)) continue;
    store.tasks.moveUnder(child.id, { parent: task.code, target: task.branch });
  }
  for (const dependent of store.tasks.dependents(old.code)) waitFor(store, dependent, task);
  const awaited = old.afterTask === null ? null : store.tasks.withCode(old.afterTask);
  if (awaited !== null) waitFor(store, task, awaited);
}

function requireOutside(store: Store, draft: TaskDraft, old: Task): void {
  const parent = draft.parent === null ? null : store.tasks.withCode(draft.parent);
  if (parent === null || lineOf(store, parent).every(({ id }) => id !== old.id)) return;
  const message = `The task that replaces ${old.code} cannot be a subtask of ${parent.code}.`;
  throw new Refusal('parent_cycle', message, {
    next: `Name a parent that is neither ${old.code} nor below it.`,
  });
}
