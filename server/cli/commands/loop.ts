import type { Register } from '../session';

export const loopCommands: Register = () => undefined;
