/** The `place` of the terminals that are opened on the Shell tab. Any other place has one terminal. */
export const SHELL_PLACE = 'shell';
