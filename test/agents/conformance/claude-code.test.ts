import { callTool } from '../../support/scripted-model';
import { messagesWire } from './messages-wire';
import { conformance } from './suite';

conformance({
  ...messagesWire,
  title: 'Claude Code',
  requirement: 'claude',
  profile: (endpoint) => ({ harness: 'claude-code', endpoint, credential: 'anthropic' }),
  sessionFolder: '.claude/projects',
  streamsAnswers: true,
  shell: (command) => callTool('Bash', { command }),
  read: (file_path) => callTool('Read', { file_path }),
  write: (file_path, content) => callTool('Write', { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    callTool('Edit', { file_path, old_string, new_string }),
});
