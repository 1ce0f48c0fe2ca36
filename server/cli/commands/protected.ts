import type { Register } from '../session';

export const protectedCommands: Register = () => undefined;
