import { readFile } from 'node:fs/promises';
import type { Call } from '../../../shared/call';
import type { NewTaskParams } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import type { ProjectLayout } from '../../home/layout';
import { keepBytes, locateBytes } from '../../review/artifacts/artifact-files';
import type { NewArtifact } from '../../store/artifact-table';
import type { Task } from '../../store/task-table';
import {
  type DraftCollaborators,
  draftTask,
  type TaskDraft,
  type TaskWish,
} from '../../tasks/draft';

export interface SuccessorCollaborators extends DraftCollaborators {
  layout: ProjectLayout;
}

/** A task like `original`, with its attachments, wherever `params` does not say otherwise. */
export async function draftSuccessor(
  collaborators: SuccessorCollaborators,
  kind: 'clone' | 'redo' | 'rework',
  original: Task,
  params: NewTaskParams & Pick<TaskWish, 'codeHint'>,
  call: Call,
): Promise<TaskDraft> {
  const { store } = collaborators;
  const draft = await draftTask(collaborators, {
    ...params,
    goal: params.goal ?? original.goal,
    prompt: params.prompt ?? store.prompts.latest(original.id).prompt,
    type: params.type ?? original.type,
    review: params.review ?? original.reviewMode ?? undefined,
    tags: params.tags ?? original.tags,
    codeHint: params.codeHint ?? params.goal ?? original.code,
    beside: original,
    agentOf: original,
    origin: { kind, task: original.code },
  });
  const attachments = await copyAttachments(collaborators, original, draft, call);
  return {
    ...draft,
    insert(actor) {
      const task = draft.insert(actor);
      for (const attachment of attachments) store.artifacts.add(attachment);
      return task;
    },
  };
}

/** Copies the bytes of the newest attachment of each name, and gives the rows that name them. */
export async function copyAttachments(
  { store, layout }: SuccessorCollaborators,
  original: Task,
  { id }: TaskDraft,
  { progress }: Call,
): Promise<NewArtifact[]> {
  const attached = store.artifacts.ofTask(original.id).filter(({ isAttachment }) => isAttachment);
  const copies: NewArtifact[] = [];
  for (const artifact of new Map(attached.map((each) => [each.name, each])).values()) {
    try {
      const copy = { ...artifact, task: id };
      await keepBytes(layout, copy, await readFile(await locateBytes(layout, artifact)));
      copies.push(copy);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      progress({ kind: 'notice', message: `${error.message} The new task goes without it.` });
    }
  }
  return copies;
}
