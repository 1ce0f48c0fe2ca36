import type { RegisterTools } from './tool-kit';

export const reportTools: RegisterTools = () => undefined;
