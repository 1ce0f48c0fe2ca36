import type { Register } from '../session';

export const tagCommands: Register = () => undefined;
