import { patch, script, shell } from '../codex-steps';
import {
  callTool,
  cut,
  declaredTools,
  fail,
  say,
  sayInTwo,
  scriptedResponses,
} from '../../support/scripted-responses';
import { conformance } from './suite';

conformance({
  title: 'Codex',
  requirement: 'codex',
  profile: (endpoint) => ({ harness: 'codex', endpoint, credential: 'openai' }),
  keyVariable: 'OPENAI_API_KEY',
  sessionFolder: '.codex/sessions',
  streamsAnswers: true,
  ...{ server: scriptedResponses, say, sayInTwo, fail, cut },
  shell: (command) => script(shell(command)),
  read: (path) => script(shell(`cat ${path}`)),
  write: (path, content) =>
    script(patch(`*** Add File: ${path}`, content.trimEnd().replace(/^/gm, '+'))),
  edit: (path, before, after) =>
    script(patch(`*** Update File: ${path}`, '@@', `-${before}`, `+${after}`)),
  mcp: (server, tool, input) => callTool(tool, input, `mcp__${server}`),
  mcpTools: (body) =>
    declaredTools(body).flatMap((name) => /^mcp__(.+?)\.(.+)/.exec(name)?.slice(1).join('/') ?? []),
  ownPart: ({ input }) =>
    [input].flat().filter((item) => {
      if (typeof item === 'string') return false;
      return item.role === 'assistant' || item.type?.endsWith('_call');
    }),
  keyIn: ({ authorization }) => authorization?.replace('Bearer ', ''),
});
