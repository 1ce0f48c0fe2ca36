import type { Call } from '../../../shared/call';
import type { FileChange } from '../../../shared/file-change';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { blobBytes, blobSize, blobStart, type TreeEntry, treeEntry } from '../../git/blobs';
import { readHunks } from '../../git/hunks';
import { SUBMODULE_MODE } from '../../git/tree-changes';
import { isRaster, mediaTypeOf } from '../artifacts/media-type';
import type { DiffCollaborators } from './change-list';
import { scopedChange } from './scope';

const USUAL_CONTEXT = 3;
const BYTES_SNIFFED = 1024;

export interface Contents extends Omit<Result<'lazy/diff/contents'>, 'stream'> {
  /** Git starts only when this is called. */
  read: () => AsyncIterable<Buffer>;
}

export async function listHunks(
  collaborators: DiffCollaborators,
  params: Params<'lazy/diff/hunks'>,
  { actor }: Pick<Call, 'actor'>,
): Promise<Result<'lazy/diff/hunks'>> {
  const { task, files, from, to } = await scopedChange(collaborators, params, actor);
  const file = findChange(files, params);
  if (file === undefined) {
    throw new Refusal('file_not_changed', `${params.file} is not part of this change.`, {
      next: 'Choose one of the files that changed.',
      command: `lazy diff ${task.code} --name-only`,
    });
  }
  const { hunks, next } = await readHunks(collaborators.repository, file, {
    context: params.context ?? USUAL_CONTEXT,
    skip: Number(params.cursor ?? 0),
  });
  return { items: hunks, next: next === null ? null : String(next), from, to, file };
}

export async function openContents(
  collaborators: DiffCollaborators,
  params: Params<'lazy/diff/contents'>,
  { actor }: Pick<Call, 'actor'>,
): Promise<Contents> {
  const { repository } = collaborators;
  const { file, side } = params;
  const { task, files, from, to } = await scopedChange(collaborators, params, actor);
  const change = findChange(files, params);
  const entry =
    change === undefined
      ? await treeEntry(repository, side === 'old' ? from : to, file)
      : sideOf(change, side);
  if (entry === null) {
    throw new Refusal('file_not_found', `There is no file ${file} on the ${side} side.`, {
      next: 'Check its path, and whether it was added or deleted.',
      command: `lazy diff ${task.code} --stat`,
    });
  }
  if (entry.mode === SUBMODULE_MODE) {
    throw new Refusal('no_contents', `${file} is a submodule, at commit ${entry.id}.`, {
      next: "Read its files in the submodule's own repository.",
    });
  }

  const size = await blobSize(repository, entry.id);
  const mediaType = mediaTypeOf(await blobStart(repository, entry.id, BYTES_SNIFFED));
  const imageType = isRaster(mediaType) ? mediaType : null;
  return { blob: entry.id, size, imageType, read: () => blobBytes(repository, entry.id) };
}

/** A renamed file answers to both of its names. */
function findChange(
  files: readonly FileChange[],
  { file, pathBase64 }: { file: string; pathBase64?: string },
): FileChange | undefined {
  if (pathBase64 !== undefined) return files.find((change) => change.pathBase64 === pathBase64);
  return files.find(({ path }) => path === file) ?? files.find(({ oldPath }) => oldPath === file);
}

function sideOf(change: FileChange, side: 'old' | 'new'): TreeEntry | null {
  const [mode, id] =
    side === 'old' ? [change.oldMode, change.oldBlob] : [change.newMode, change.newBlob];
  return mode === null || id === null ? null : { mode, id };
}
