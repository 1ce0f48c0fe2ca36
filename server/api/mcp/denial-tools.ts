import { z } from 'zod';
import type { RegisterTools } from './tool-kit';

/** The proxy puts a call to this in the place of one that it denies, in any kind of turn. */
export const denialTools: RegisterTools = ({ server }) => {
  server.registerTool(
    'lazy_denied',
    {
      description:
        "Never call this yourself. lazy puts it in the place of a call of yours that the project's policy denies, and its result says why.",
      inputSchema: { reason: z.string() },
      annotations: { readOnlyHint: true },
    },
    ({ reason }) => ({ content: [{ type: 'text', text: reason }] }),
  );
};
