export const TERMINAL_KINDS = ['shell', 'pair', 'chat'] as const;
export type TerminalKind = (typeof TERMINAL_KINDS)[number];

/** The `place` of the terminal that runs the Start services command. It may go unwatched for ever. */
export const SERVICES_PLACE = 'services';
