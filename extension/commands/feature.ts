import type { Feature } from '../app';

export const commandsFeature: Feature = () => [];
