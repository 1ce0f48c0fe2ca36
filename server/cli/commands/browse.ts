import type { Register } from '../session';

export const browseCommands: Register = () => undefined;
