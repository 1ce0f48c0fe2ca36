import { z } from 'zod';
import { longText, words } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { declareDone, reportProgress } from '../../turns/agent-actions';
import { commitWork } from '../../turns/commit-work';
import type { RegisterTurnTools } from './tool-kit';

export const taskTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  const { store } = services;
  server.registerTool(
    'lazy_update_progress',
    {
      description:
        'Sets the one line that people see beside this task while you work. Call it when you move to a new step.',
      inputSchema: { message: words.describe('What you are doing now, in a few words.') },
    },
    ({ message }) =>
      answer(() => {
        reportProgress(store, turn, message);
        return { recorded: true };
      }),
  );

  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_commit',
    {
      description:
        "Commits changes in the worktree to the task's branch. Use it instead of `git commit`, which cannot work here. There is no need to stage anything first.",
      inputSchema: {
        message: words.describe('The commit message: a short subject, then why.'),
        files: z
          .array(z.string())
          .optional()
          .describe(
            'Files or folders, from the root of the worktree. Leave out to commit every change.',
          ),
      },
    },
    (request) =>
      answer(async () => {
        const { commit, files, skipped } = await commitWork(services, turn, request);
        return {
          commit,
          fileCount: files.length,
          files: files.slice(0, FILES_NAMED),
          ...(skipped.length > 0 && { notCommittedBecauseNestedRepositories: skipped }),
        };
      }),
  );

  server.registerTool(
    'lazy_final',
    {
      description:
        'Declares the task done and ready for review. Call it when the goal is met and everything is committed, then end your turn with a reply. Do not call it if you are stuck or have a question.',
      inputSchema: {
        note: longText
          .optional()
          .describe('A few sentences on what changed and why, for the commit that lands.'),
      },
    },
    ({ note }) =>
      answer(async () => {
        await declareDone(services, turn, note ?? '');
        return { final: true, next: 'End your turn with a reply for the reviewer.' };
      }),
  );
};
