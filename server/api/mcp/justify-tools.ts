import { z } from 'zod';
import { filePath } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { justifyMaintained } from '../../review/patterns/maintained';
import { justifyProtected } from '../../review/protected/decide';
import type { RegisterTurnTools } from './tool-kit';

const reason = z.string().trim().min(1).max(4000).describe('A sentence or two for the reviewer.');

export const justifyTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_justify_protected',
    {
      description:
        'Tells the reviewer why a protected file had to change. Commit the change first: the reason holds for the file as it is committed now. A person still decides.',
      inputSchema: {
        file: filePath.describe('Its path from the root of the worktree.'),
        reason,
      },
    },
    (request) =>
      answer(async () => {
        await justifyProtected(services, turn, request);
        return { recorded: true };
      }),
  );

  server.registerTool(
    'lazy_justify_maintain',
    {
      description:
        'Tells the reviewer why your work needs no update to a group of files that the project keeps up to date.',
      inputSchema: {
        group: z.string().trim().min(1).max(4096).describe("The group's title."),
        reason,
      },
    },
    (request) =>
      answer(() => {
        justifyMaintained(services, turn, request);
        return { recorded: true };
      }),
  );
};
