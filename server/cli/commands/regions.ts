import type { Register } from '../session';

export const regionsCommands: Register = () => undefined;
