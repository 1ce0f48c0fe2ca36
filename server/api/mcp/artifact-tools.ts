import type { RegisterTools } from './tool-kit';

export const artifactTools: RegisterTools = () => undefined;
