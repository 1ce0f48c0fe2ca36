/** The commands of the code lenses, each with the decision that it records. */
export const DECISION_COMMANDS = {
  'lazy.lens.approve': 'approved',
  'lazy.lens.reject': 'rejected',
  'lazy.lens.undo': null,
} as const;
export type DecisionCommand = keyof typeof DECISION_COMMANDS;

/** The one argument of such a command. */
export interface DecisionArgument {
  /** The project's root. */
  project: string;
  task: string;
  file: string;
  /** The commit whose version of the file is on screen. Any other version is refused. */
  head: string;
}
