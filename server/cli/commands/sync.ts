import type { Register } from '../session';

export const syncCommands: Register = () => undefined;
