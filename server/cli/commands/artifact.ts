import type { Register } from '../session';

export const artifactCommands: Register = () => undefined;
