import type { Interactive } from '../interactive';
import { prepareSession } from '../prepare-session';
import { terminalRequest } from './launch';
import sessionFiles from './session-files.cjs?raw';
import { SessionReader } from './session-reader';
import { realFolder } from './settings';

export const interactive: Interactive = {
  // It asks only to leave its own sandbox, which cannot start in a container.
  canAsk: false,

  prepare(run, { session }) {
    return prepareSession(run, sessionFiles, { session });
  },

  launch: terminalRequest,

  onHost({ session, briefing, folder }) {
    const instructions = [
      // The session is found again by this.
      `lazy keeps this conversation as ${session}.`,
      // A task's history can be too long for an argument.
      ...(briefing === null ? [] : [`Before anything else, read ${briefing} and follow it.`]),
    ].join(' ');
    // The agent wrote the worktree's settings, hooks and MCP servers.
    const distrust = `projects={${JSON.stringify(realFolder(folder))}={trust_level="untrusted"}}`;
    return [
      ...['codex', '--no-daemon'],
      ...['--config', `developer_instructions=${JSON.stringify(instructions)}`],
      ...(briefing === null ? [] : ['--config', distrust]),
    ];
  },

  async read(run, part) {
    const reader = new SessionReader(part.since);
    await run(sessionFiles, ['read', JSON.stringify(part)], (text) => reader.read(text));
    return reader.end();
  },
};
