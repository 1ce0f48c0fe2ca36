import { z } from 'zod';
import type { FileChange } from '../../../shared/file-change';
import { commitName, filePath, shortText } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { patchExcerpt } from '../../review/diff/patch-excerpt';
import { type ScopedChange, scopedChange } from '../../review/diff/scope';
import { regionsOf } from '../../review/reports/regions';
import { maskAnswer } from './mask-answer';
import { fitting, NEXT_OF_LAST, onward, PAGE_BYTES, pageCursor, pageOf, startOf } from './paging';
import { taskToRead } from './scope';
import { taskParameter } from './task-parameter';
import type { RegisterTools } from './tool-kit';

/** A place in the patch or the file list, then a mark of the change that it is a place in. */
const diffCursor = z
  .string()
  .regex(/^\d{1,15}-[0-9a-f]+$/, 'must be the "next" of an earlier answer')
  .optional()
  .describe(NEXT_OF_LAST);

export const diffTools: RegisterTools = (kit) => {
  const { server, answer, services } = kit;
  server.registerTool(
    'lazy_diff',
    {
      description:
        'Gives the committed changes of any task as a unified diff, a page at a time. For a large change, call it with stat first, then read the files or the region that matter.',
      inputSchema: {
        task_id: taskParameter(kit),
        stat: z.boolean().default(false).describe('List the files and their line counts instead.'),
        files: z
          .array(filePath)
          .max(200)
          .optional()
          .describe("Only these files or folders, from the repository's root."),
        region: shortText.optional().describe('Only this region, by its id in lazy_regions.'),
        turn: z.int().min(1).optional().describe('Only what this turn changed.'),
        commit: commitName.optional().describe('Only this commit of the task.'),
        cursor: diffCursor,
      },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name, stat, files: paths = [], cursor, ...scope }, extra) =>
      answer(async () => {
        const task = taskToRead(kit, name);
        const { actor, signal } = kit.call(extra);
        const scoped = await scopedChange(services, { ...scope, task: task.code }, actor);
        const change = { ...scoped, files: within(scoped.files, paths) };
        const { from, to, files } = change;
        const start = placeIn(change, cursor);
        const page = (end: number | null, content: object): object => ({
          from,
          to,
          fileCount: files.length,
          additions: files.reduce((sum, { additions }) => sum + (additions ?? 0), 0),
          deletions: files.reduce((sum, { deletions }) => sum + (deletions ?? 0), 0),
          ...content,
          ...onward(end === null ? null : `${end}-${markOf(change)}`),
        });

        if (stat) {
          const shown = fitting(files.slice(start).map(statOf));
          const end = start + Math.max(shown.length, 1);
          return page(end < files.length ? end : null, { files: shown });
        }
        const masker = services.maskerOf(task.id);
        const span = { start, length: PAGE_BYTES + 1, masker, signal };
        const text = await patchExcerpt(services.repository, change, span);
        const patch = wholeLines(text);
        return page(patch === text ? null : start + patch.length, { patch });
      }),
  );

  server.registerTool(
    'lazy_regions',
    {
      description:
        "Divides a task's change by the groups of its agent's report, or else by accepted subtask, with the files and size of each. Give a region's id to lazy_diff to read just that part.",
      inputSchema: { task_id: taskParameter(kit), cursor: pageCursor },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name, cursor }) =>
      answer(async () => {
        const task = taskToRead(kit, name);
        const all = maskAnswer(await regionsOf(services, task), services.maskerOf(task.id));
        const { items: regions, ...rest } = await pageOf(() => ({ items: all }), cursor);
        return { regions, ...rest };
      }),
  );
};

function within(files: FileChange[], paths: string[]): FileChange[] {
  const roots = paths.map((path) => `${path.replace(/^\.(\/|$)|\/$/g, '')}/`.replace(/^\/$/, ''));
  const isWanted = (path: string | null): boolean =>
    path !== null && roots.some((root) => `${path}/`.startsWith(root));
  if (paths.length === 0) return files;
  const found = files.filter(({ path, oldPath }) => isWanted(path) || isWanted(oldPath));
  if (found.length > 0) return found;
  throw new Refusal('file_not_changed', 'None of those files is part of this change.', {
    next: 'Call lazy_diff with "stat": true to see which are.',
  });
}

function markOf({ from, to }: ScopedChange): string {
  return from.slice(0, 6) + to.slice(0, 6);
}

function placeIn(change: ScopedChange, cursor: string | undefined): number {
  const [place = '0', mark = markOf(change)] = cursor?.split('-') ?? [];
  if (mark === markOf(change)) return Number(place);
  throw new Refusal('diff_moved', `The diff of ${change.task.code} is not that of the last page.`, {
    next: 'It has new commits, or the arguments changed. Start again without a cursor.',
  });
}

function statOf({ path, oldPath, status, additions, deletions }: FileChange): object {
  return { path, ...(oldPath !== null && { oldPath }), status, additions, deletions };
}

/** A page's worth, which ends inside a line only if that line is most of the page. */
function wholeLines(text: string): string {
  const start = startOf(text);
  const end = start.lastIndexOf('\n') + 1;
  return start === text || end < start.length / 2 ? start : start.slice(0, end);
}
