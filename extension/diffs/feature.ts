import type { Feature } from '../app';

export const diffsFeature: Feature = () => [];
