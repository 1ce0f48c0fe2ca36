import type { Register } from '../session';

export const raisedCommands: Register = () => undefined;
