import { posix } from 'node:path';
import { SANDBOX_PATHS } from '../../runner/runner';
import type { Interactive } from '../interactive';
import { prepareSession } from '../prepare-session';
import { memberRequest, terminalRequest } from './launch';
import sessionFiles from './session-files.cjs?raw';
import { SessionReader } from './session-reader';

/** Claude Code remembers an approved key by this much of its end. */
const KEY_END = 20;

export const interactive: Interactive = {
  canAsk: true,

  prepare(run, { session, token, environment }) {
    const asked = { session, keyEnd: token.slice(-KEY_END), worktree: environment.paths.worktree };
    return prepareSession(run, sessionFiles, asked);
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

  forMember: {
    launch: memberRequest,
    sessionFile(session, { CLAUDE_CONFIG_DIR }) {
      const { home, worktree } = SANDBOX_PATHS;
      const config = posix.resolve(worktree, CLAUDE_CONFIG_DIR || `${home}/.claude`);
      if (!/^[\w-]{1,100}$/.test(session) || !`${config}/`.startsWith(`${home}/`)) return null;
      const project = worktree.replaceAll('/', '-');
      return posix.relative(home, `${config}/projects/${project}/${session}.jsonl`);
    },
  },

  async read(run, part) {
    const reader = new SessionReader(part.since);
    await run(sessionFiles, ['read', JSON.stringify(part)], (text) => reader.read(text));
    return reader.end();
  },
};
