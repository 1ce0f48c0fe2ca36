import type { Feature } from '../app';

export const connectionFeature: Feature = () => [];
