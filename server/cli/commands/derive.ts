import type { Register } from '../session';

export const deriveCommands: Register = () => undefined;
