import type { RegisterTools } from './tool-kit';

export const reviewTools: RegisterTools = () => undefined;
