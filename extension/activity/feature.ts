import type { Feature } from '../app';

export const activityFeature: Feature = () => [];
