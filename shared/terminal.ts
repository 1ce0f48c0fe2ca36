export const TERMINAL_KINDS = ['shell', 'pair', 'chat'] as const;
export type TerminalKind = (typeof TERMINAL_KINDS)[number];

/** The `place` of the terminal that runs the Start services command. It may go unwatched for ever. */
export const SERVICES_PLACE = 'services';

/** Leaves the alternate screen, mouse reporting and the like, for a program that was cut off. */
export const RESET_MODES =
  '\x1b7\x1b[?1049l\x1b[r\x1b8\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[?25h\x1b[0m\r\n';

/** The names of the variables that can say where an agent on the person's machine keeps its files. */
export const FOLDER_VARIABLE = /^(?:HOME|\w+_HOME|\w+_CONFIG_DIR)$/;

/** The code of the problem that ends a builder whose client is to reopen it on the next daemon. */
export const DAEMON_RESTARTING = 'daemon_restarting';
