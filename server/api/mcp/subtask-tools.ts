import type { RegisterTools } from './tool-kit';

export const subtaskTools: RegisterTools = () => undefined;
