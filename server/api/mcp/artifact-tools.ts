import { z } from 'zod';
import { formatMib, LIMITS } from '../../../shared/limits';
import { shortText, taskName } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { addFromEnvironment, openForAgent } from '../../review/artifacts/agent-artifacts';
import { describeArtifact, findArtifact } from '../../review/artifacts/artifacts';
import { findTask } from '../../tasks/find-task';
import type { RegisterTurnTools } from './tool-kit';

const anyTask = taskName.optional().describe('Leave out for this task.');

export const artifactTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  const { store } = services;
  server.registerTool(
    'lazy_artifact_list',
    {
      description: 'Lists the files that are kept with a task, attachments included.',
      inputSchema: { task_id: anyTask },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name }) =>
      answer(() => {
        const task = findTask(store, name ?? turn.task);
        return { artifacts: store.artifacts.ofTask(task.id).map(describeArtifact) };
      }),
  );

  server.registerTool(
    'lazy_artifact_get',
    {
      description: 'Gives a path where you can read an artifact, and its text if that is short.',
      inputSchema: {
        artifact: z.union([shortText, z.int()]).describe('Its name or id.'),
        task_id: anyTask,
      },
      annotations: { readOnlyHint: true },
    },
    ({ artifact: wanted, task_id: name }) =>
      answer(async () => {
        const artifact = findArtifact(store, findTask(store, name ?? turn.task), wanted);
        return { ...describeArtifact(artifact), ...(await openForAgent(services, turn, artifact)) };
      }),
  );
  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_artifact_add',
    {
      description: `Keeps a file for the reviewer without committing it: a screenshot, a log, a measurement. At most ${formatMib(LIMITS.artifact)}. It is copied, so you can delete yours afterwards.`,
      inputSchema: {
        path: z
          .string()
          .max(4096)
          .regex(/^[^\0]+$/)
          .describe('Absolute, or from the root of the worktree.'),
        name: shortText.optional().describe("By default the file's own."),
      },
    },
    (request) =>
      answer(async () => describeArtifact(await addFromEnvironment(services, turn, request))),
  );
};
