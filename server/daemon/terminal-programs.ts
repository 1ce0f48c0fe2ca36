import type { TerminalKind } from '../../shared/terminal';
import type { Services } from '../api/services';
import { memberPrograms } from '../hands-on/members/programs';
import { conversationProgram } from '../hands-on/pairing/in-container';
import type { Program, ProgramOf } from '../hands-on/terminals/program';
import { shellProgram } from '../hands-on/terminals/shell';

/** Binds each kind of terminal to what runs in it. A member never enters the agent's container. */
export function terminalPrograms(services: Services): ProgramOf {
  const besideAgent: Record<TerminalKind, Program> = {
    shell: shellProgram(services),
    pair: conversationProgram(services, 'pair'),
    chat: conversationProgram(services, 'chat'),
  };
  const forMember = memberPrograms(services);
  return (kind, actor) =>
    actor.member === undefined ? besideAgent[kind] : forMember(kind, actor, actor.member);
}
