import type { Register } from '../session';

export const messageCommands: Register = () => undefined;
