import type { Register } from '../session';

export const threadsCommands: Register = () => undefined;
