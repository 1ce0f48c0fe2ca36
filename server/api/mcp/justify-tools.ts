import type { RegisterTools } from './tool-kit';

export const justifyTools: RegisterTools = () => undefined;
