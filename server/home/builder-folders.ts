import { existsSync, readdirSync } from 'node:fs';
import type { ProjectLayout } from './layout';

/** The highest number of a conversation that has a folder, or 0. The store may not know it. */
export function lastBuilderFolder({ builders }: ProjectLayout): number {
  return (existsSync(builders) ? readdirSync(builders) : [])
    .filter((name) => /^\d{1,15}$/.test(name))
    .reduce((highest, name) => Math.max(highest, Number(name)), 0);
}
