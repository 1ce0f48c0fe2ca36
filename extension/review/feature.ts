import type { Feature } from '../app';

export const reviewFeature: Feature = () => [];
