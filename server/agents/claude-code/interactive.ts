import { z } from 'zod';
import type { Interactive } from '../interactive';
import { terminalRequest } from './launch';
import sessionFiles from './session-files.cjs?raw';
import { SessionReader } from './session-reader';

/** Claude Code remembers an approved key by this much of its end. */
const KEY_END = 20;

const prepared = z.object({ now: z.number(), hasSession: z.boolean() });

export const interactive: Interactive = {
  async prepare(run, { session, token, environment }) {
    const asked = { session, keyEnd: token.slice(-KEY_END), worktree: environment.paths.worktree };
    let answer = '';
    await run(sessionFiles, ['prepare', JSON.stringify(asked)], (text) => {
      answer = (answer + text).slice(-1000);
    });
    return prepared.parse(JSON.parse(answer));
  },

  launch: terminalRequest,

  onHost: ({ session, briefing }) => [
    ...['claude', '--session-id', session],
    ...(briefing === null
      ? []
      : [
          // The agent wrote the worktree's settings, hooks, skills and MCP servers.
          ...['--setting-sources', 'user', '--strict-mcp-config'],
          ...['--append-system-prompt-file', briefing],
        ]),
  ],

  async read(run, part) {
    const reader = new SessionReader(part.since);
    await run(sessionFiles, ['read', JSON.stringify(part)], (text) => reader.read(text));
    return reader.end();
  },
};
