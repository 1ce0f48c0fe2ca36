import type { Register } from '../session';

export const reviewCommands: Register = () => undefined;
