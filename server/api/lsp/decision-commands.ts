import type { CodeLens, Command } from 'vscode-languageserver';
import {
  DECISION_COMMANDS,
  type DecisionArgument,
  type DecisionCommand,
} from '../../../shared/lsp-commands';
import { oneLine } from '../../../shared/plain-text';
import type { ShownDecision } from '../../review/editor/shown-decision';

const REASON_CHARACTERS = 300;

const TITLES: Record<DecisionCommand, string> = {
  'lazy.lens.approve': 'Approve',
  'lazy.lens.reject': 'Reject',
  'lazy.lens.undo': 'Undo',
};

/** The state, the commands, and last the reason, since an editor cuts off what does not fit. */
export function lensesOf(shown: ShownDecision, project: string | null): CodeLens[] {
  const words = (title: string): Command => ({ title, command: '' });
  const row = [words(stateOf(shown)), ...commandsOf(shown, project), words(reasonOf(shown))];
  return row.map((command, character) => {
    // Neovim shuffles lenses that begin at the same place.
    const place = { line: 0, character };
    return { range: { start: place, end: place }, command };
  });
}

/** The same commands for an editor without lenses, where each title has to stand alone. */
export function actionsOf(shown: ShownDecision, project: string | null): Command[] {
  return commandsOf(shown, project).map((command) => ({
    ...command,
    title: `${command.title}: ${stateOf(shown)}. ${reasonOf(shown)}`,
  }));
}

/** `project` is null for someone who may not decide. */
function commandsOf(shown: ShownDecision, project: string | null): Command[] {
  if (project === null) return [];
  const argument: DecisionArgument = {
    project,
    task: shown.task,
    file: shown.path,
    head: shown.head,
  };
  return (Object.keys(TITLES) as DecisionCommand[])
    .filter((command) => {
      const decision = DECISION_COMMANDS[command];
      return decision !== shown.decision && (decision === null || shown.isCurrent);
    })
    .map((command) => ({ title: TITLES[command], command, arguments: [argument] }));
}

function stateOf({ decision, isCurrent }: ShownDecision): string {
  const state = `Protected file, ${decision ?? 'undecided'}`;
  return isCurrent ? state : `${state} (this text is not the task's last commit)`;
}

function reasonOf({ justification }: ShownDecision): string {
  if (justification === null) return 'The agent gave no reason';
  // In a lens, VS Code would draw `$(name)` as an icon.
  const reason = oneLine(justification).replaceAll('$(', '$\u200b(');
  const cut = reason.length > REASON_CHARACTERS;
  // Half of a surrogate pair is more than some editors' JSON parsers take.
  const start = reason.slice(0, REASON_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
  return `The agent's reason: ${start}${cut ? '…' : ''}`;
}
