import { createHash } from 'node:crypto';
import { requireArtifactSize } from '../../../shared/artifact-size';
import type { Call } from '../../../shared/call';
import { LIMITS } from '../../../shared/limits';
import { oneLine } from '../../../shared/plain-text';
import type { ArtifactInfo } from '../../../shared/protocol/artifacts';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { ProjectLayout } from '../../home/layout';
import type { Artifact, NewArtifact } from '../../store/artifact-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { actorFields } from '../../tasks/summary';
import { keepBytes } from './artifact-files';
import { mediaTypeOf } from './media-type';

export interface ArtifactCollaborators {
  store: Store;
  layout: ProjectLayout;
}

export async function addArtifact(
  { store, layout }: ArtifactCollaborators,
  task: Task,
  { name, bytes, isAttachment }: { name: string; bytes: Buffer; isAttachment: boolean },
  call: Pick<Call, 'actor' | 'request'>,
): Promise<Artifact> {
  requireArtifactSize(name, bytes.length);
  if (isAttachment && ENDED.includes(task.status)) {
    throw new Refusal('task_ended', `${task.code} is ${task.status}, so it has no next turn.`, {
      next: 'Reopen it first, or add the file without attaching it.',
      command: `lazy reopen ${task.code}`,
    });
  }
  const artifact: NewArtifact = {
    task: task.id,
    name: plainName(name),
    size: bytes.length,
    mediaType: mediaTypeOf(bytes),
    sha256: createHash('sha256').update(bytes).digest('hex'),
    isAttachment,
    actor: call.actor,
  };
  if (repeatOf(store, artifact) === null) requireRoom(store, task);
  await keepBytes(layout, artifact, bytes);
  return store.transaction(() => {
    store.requests.claim(call);
    // Asked again, since others may have been added while the bytes were written.
    const repeated = repeatOf(store, artifact);
    if (repeated !== null) return repeated;
    requireRoom(store, task);
    return store.artifacts.add(artifact);
  });
}

/** A name means the newest artifact that has it, and wins over an id given as text. */
export function findArtifact(store: Store, task: Task, wanted: string | number): Artifact {
  const all = store.artifacts.ofTask(task.id);
  const found =
    all.findLast(({ name }) => name === wanted) ??
    all.find(({ id }) => String(id) === String(wanted));
  if (found !== undefined) return found;
  throw new Refusal('artifact_not_found', `${task.code} has no artifact "${wanted}".`, {
    next: 'Add it first, or look up its name in the list of artifacts.',
    command: `lazy artifact list ${task.code}`,
  });
}

export function describeArtifact(artifact: Artifact): ArtifactInfo {
  const { id, name, size, mediaType, sha256, deliveredInTurn, actor } = artifact;
  return {
    ...{ id, name, size, mediaType, sha256 },
    attachment: artifact.isAttachment ? { deliveredInTurn } : null,
    ...actorFields(actor),
    at: new Date(artifact.at).toISOString(),
  };
}

/** A client may save an artifact under its name, so that is never a path or a hidden file. */
function plainName(name: string): string {
  const last = oneLine(name).split(/[/\\]/).at(-1) ?? '';
  return last.trim().replace(/^[.-]/, '_') || 'file';
}

/** The same file twice is kept once, so a command that was refused later on can be repeated. */
function repeatOf(store: Store, artifact: NewArtifact): Artifact | null {
  const newest = store.artifacts
    .ofTask(artifact.task)
    .findLast(({ name }) => name === artifact.name);
  if (newest?.sha256 !== artifact.sha256) return null;
  const isWaiting = newest.isAttachment && newest.deliveredInTurn === null;
  return !artifact.isAttachment || isWaiting ? newest : null;
}

function requireRoom(store: Store, task: Task): void {
  if (store.artifacts.ofTask(task.id).length < LIMITS.artifactsPerTask) return;
  throw new Refusal(
    'too_many_artifacts',
    `${task.code} has reached the limit of ${LIMITS.artifactsPerTask} artifacts.`,
    { next: 'Commit the file to the repository instead, or keep it with another task.' },
  );
}
