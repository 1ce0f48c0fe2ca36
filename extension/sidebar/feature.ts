import type { Feature } from '../app';

export const sidebarFeature: Feature = () => [];
