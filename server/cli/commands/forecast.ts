import type { Register } from '../session';

export const forecastCommands: Register = () => undefined;
