import type { Feature } from '../app';

export const commentsFeature: Feature = () => [];
