import type { Feature } from '../app';
import { journalCommands } from './journal';
import { memoryCommands } from './memories';

/** Memories and journals are written here, and read in the dashboard's tab. */
export const memoryFeature: Feature = (app) => [...memoryCommands(app), ...journalCommands(app)];
