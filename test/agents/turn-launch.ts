import type { RunEnd, TurnLaunch } from '../../server/agents/harness';

export function turnLaunch(changes: Partial<TurnLaunch> = {}): TurnLaunch {
  return {
    taskCode: 'sample',
    kind: 'work',
    systemPrompt: 'Standing instructions.',
    prompt: 'Do the task.',
    session: null,
    model: null,
    effort: null,
    profile: { command: null, env: {}, mcpServers: [] },
    token: 'placeholder',
    modelAccess: 'api_key',
    environment: {
      paths: { worktree: '/workspace', home: '/home/agent', cache: '/cache', scratch: '/scratch' },
      urls: { model: 'http://127.0.0.1:1/model', mcp: 'http://127.0.0.1:1/mcp' },
      isolation: 'container',
      isRoot: false,
    },
    ...changes,
  };
}

/** `how` is an exit code or a signal. */
export function runEnd(how: number | string, changes: Partial<RunEnd> = {}): RunEnd {
  const exit: RunEnd['exit'] =
    typeof how === 'number' ? { kind: 'exited', code: how } : { kind: 'signalled', signal: how };
  return { exit, stderrTail: '', upstreamFailure: null, ...changes };
}
