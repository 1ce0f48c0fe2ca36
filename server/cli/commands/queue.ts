import type { Register } from '../session';

export const queueCommands: Register = () => undefined;
