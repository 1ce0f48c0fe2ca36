import type { TerminalKind } from '../../shared/terminal';
import type { Services } from '../api/services';
import { conversationProgram } from '../hands-on/pairing/in-container';
import type { Program } from '../hands-on/terminals/program';
import { shellProgram } from '../hands-on/terminals/shell';

/** Binds each kind of terminal to what runs in it. */
export function terminalPrograms(services: Services): Record<TerminalKind, Program> {
  return {
    shell: shellProgram(services),
    pair: conversationProgram(services, 'pair'),
    chat: conversationProgram(services, 'chat'),
  };
}
