import type { Register } from '../session';

export const protectCommands: Register = () => undefined;
