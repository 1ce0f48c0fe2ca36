import { Refusal } from '../../shared/refusal';
import type { TerminalKind } from '../../shared/terminal';
import type { Services } from '../api/services';
import type { Program } from '../hands-on/terminals/program';
import { shellProgram } from '../hands-on/terminals/shell';

/** Binds each kind of terminal to what runs in it. */
export function terminalPrograms(services: Services): Record<TerminalKind, Program> {
  const problem = {
    code: 'not_available',
    message: 'Only shells can be opened.',
    remedy: { next: 'Open a shell.' },
  };
  const none: Program = {
    whyNot: () => problem,
    prepare: () => Promise.reject(Refusal.from(problem)),
  };
  return { shell: shellProgram(services), pair: none, chat: none };
}
