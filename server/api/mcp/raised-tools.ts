import type { RegisterTools } from './tool-kit';

export const raisedTools: RegisterTools = () => undefined;
