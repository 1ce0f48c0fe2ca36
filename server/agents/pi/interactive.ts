import type { Interactive, TranscriptPart } from '../interactive';
import { prepareSession } from '../prepare-session';
import { SESSION_FOLDER, terminalRequest } from './launch';
import sessionFiles from './session-files.cjs?raw';
import { SessionReader } from './session-reader';

export const interactive: Interactive = {
  canAsk: false,

  prepare(run, { session, environment }) {
    const asked = { folder: SESSION_FOLDER, session, worktree: environment.paths.worktree };
    return prepareSession(run, sessionFiles, asked);
  },

  launch: terminalRequest,

  onHost: ({ session, briefing }) => [
    ...['pi', '--session-id', session, '--session-dir', `~/${folderOnHost(session)}`],
    // The agent wrote the worktree's settings, extensions, skills and MCP servers.
    ...(briefing === null ? [] : ['--no-approve', '--append-system-prompt', briefing]),
  ],

  async read(run, { since, sessions }) {
    const reader = new SessionReader(since);
    const asked = { folder: folderOf(sessions), since };
    await run(sessionFiles, ['read', JSON.stringify(asked)], (text) => reader.read(text));
    return reader.end();
  },
};

/** A folder for each pairing, so that none of the person's other sessions is ever read. */
function folderOnHost(session: string): string {
  return `${SESSION_FOLDER}-${session}`;
}

function folderOf(sessions: TranscriptPart['sessions']): string {
  if (sessions === 'all') return SESSION_FOLDER;
  return folderOnHost('only' in sessions ? sessions.only : sessions.beside);
}
