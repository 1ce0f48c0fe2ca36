import type { Feature } from '../app';

export const firstRunFeature: Feature = () => [];
