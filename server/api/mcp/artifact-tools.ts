import { readFile } from 'node:fs/promises';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { formatMib, LIMITS } from '../../../shared/limits';
import { longText, shortText } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { agentActor } from '../../review/agent-actor';
import { fileFromEnvironment } from '../../review/artifacts/agent-artifacts';
import { locateBytes, placeForAgent } from '../../review/artifacts/artifact-files';
import { addArtifact, describeArtifact, findArtifact } from '../../review/artifacts/artifacts';
import { isRaster } from '../../review/artifacts/media-type';
import type { Artifact } from '../../store/artifact-table';
import { onward, pageCursor, pageOf, startOf } from './paging';
import { taskToActOn, taskToRead } from './scope';
import { taskParameter } from './task-parameter';
import type { RegisterTools, ToolKit } from './tool-kit';

/** Providers take 5 MB of base64 for one image. */
const LARGEST_IMAGE = 3_500_000;

export const artifactTools: RegisterTools = (kit) => {
  const { server, answer, services, turn } = kit;
  const { store, layout } = services;
  server.registerTool(
    'lazy_artifact_list',
    {
      description: 'Lists the files that are kept with a task, attachments included.',
      inputSchema: { task_id: taskParameter(kit), cursor: pageCursor },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name, cursor }) =>
      answer(async () => {
        const all = store.artifacts.ofTask(taskToRead(kit, name).id).map(describeArtifact);
        const { items: artifacts, ...rest } = await pageOf(() => ({ items: all }), cursor);
        return { artifacts, ...rest };
      }),
  );

  server.registerTool(
    'lazy_artifact_get',
    {
      description:
        turn === null
          ? "Reads a task's artifact: a text a page at a time, or an image."
          : 'Gives a path where you can read an artifact, and a page of it if it is text.',
      inputSchema: {
        artifact: z.union([shortText, z.int()]).describe('Its name or id.'),
        task_id: taskParameter(kit),
        cursor: pageCursor,
      },
      annotations: { readOnlyHint: true },
    },
    async ({ artifact: wanted, task_id: name, cursor }) => {
      const images: CallToolResult['content'] = [];
      const result = await answer(async () => {
        const artifact = findArtifact(store, taskToRead(kit, name), wanted);
        const { mediaType: mimeType, size } = artifact;
        const read = mimeType === 'text/plain' ? await textOf(kit, artifact, cursor) : null;
        // A copy would have the values that the text masks.
        const getsCopy = turn !== null && (artifact.task === turn.task || read?.isMasked !== true);
        const path = getsCopy
          ? await placeForAgent(layout, artifact, turn.workplace.attachments)
          : null;
        const about = { ...describeArtifact(artifact), ...(path !== null && { path }) };
        if (read !== null) return { ...about, ...read.page };
        if (path !== null) return about;
        if (!isRaster(mimeType) || size > LARGEST_IMAGE) {
          return { ...about, note: 'It cannot be shown here. A person can download it.' };
        }
        const data = await readFile(await locateBytes(layout, artifact), 'base64');
        images.push({ type: 'image', mimeType, data });
        return about;
      });
      return { ...result, content: [...result.content, ...images] };
    },
  );
  if (!kit.mayAct) return;

  const path = z
    .string()
    .max(4096)
    .regex(/^[^\0]+$/)
    .optional()
    .describe('Absolute, or from the root of the worktree.');
  server.registerTool(
    'lazy_artifact_add',
    {
      description:
        turn === null
          ? 'Keeps a text file with a task without committing it: a plan, a log, some data.'
          : `Keeps a file for the reviewer without committing it: a screenshot, a log, a measurement. At most ${formatMib(LIMITS.artifact)}. It is copied, so you can delete yours afterwards.`,
      inputSchema: {
        // The daemon would read a builder's path with the user's rights.
        ...((turn === null ? {} : { path }) as { path: typeof path }),
        content: longText.optional().describe("The file's text. It needs a name."),
        name: shortText.optional().describe("The file's name. With a path, by default its own."),
        task_id: taskParameter(kit),
        attach: z
          .boolean()
          .default(false)
          .describe("Give it to the task's agent on its next turn."),
      },
    },
    ({ task_id: wanted, attach: isAttachment, ...source }, extra) =>
      answer(async () => {
        const task = taskToActOn(kit, wanted, 'itself_or_subtasks');
        const file = { ...(await fileOf(kit, source)), isAttachment };
        const call = kit.call(extra);
        const actor = turn?.task === task.id ? agentActor(store, turn) : call.actor;
        return describeArtifact(await addArtifact(services, task, file, { ...call, actor }));
      }),
  );
};

async function textOf(
  { services }: ToolKit,
  artifact: Artifact,
  cursor: string | undefined,
): Promise<{ page: object; isMasked: boolean }> {
  const stored = await readFile(await locateBytes(services.layout, artifact), 'utf8');
  const start = parseInt(cursor ?? '0');
  const masked = services.maskerOf(artifact.task).text(stored);
  const rest = masked.slice(start);
  const text = startOf(rest);
  const page = { text, ...onward(text === rest ? null : String(start + text.length)) };
  return { page, isMasked: masked !== stored };
}

async function fileOf(
  { turn }: ToolKit,
  { path, content, name }: { path?: string; content?: string; name?: string },
): Promise<{ name: string; bytes: Buffer }> {
  if (turn !== null && path !== undefined && content === undefined) {
    return fileFromEnvironment(turn, { path, name });
  }
  if (path === undefined && content !== undefined && name !== undefined) {
    return { name, bytes: Buffer.from(content) };
  }
  throw new Refusal('invalid_params', 'That does not say which file to keep.', {
    next: turn === null ? 'Give content and name.' : 'Give either path, or content and name.',
  });
}
