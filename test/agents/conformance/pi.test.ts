import { callTool } from '../../support/scripted-model';
import { SHARED_CODE_CACHE } from '../pi-code-cache';
import { messagesWire } from './messages-wire';
import { conformance } from './suite';

conformance({
  ...messagesWire,
  title: 'Pi',
  requirement: 'pi',
  profile: (endpoint) => ({
    harness: 'pi',
    endpoint,
    credential: 'anthropic',
    env: SHARED_CODE_CACHE,
  }),
  sessionFolder: '.pi/agent/sessions',
  streamsAnswers: true,
  shell: (command) => callTool('bash', { command }),
  read: (path) => callTool('read', { path }),
  write: (path, content) => callTool('write', { path, content }),
  edit: (path, oldText, newText) => callTool('edit', { path, edits: [{ oldText, newText }] }),
});
