import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Build, PROTOCOL_VERSION } from '../../shared/wire';

/** Reads what the build wrote beside the bundles. */
export function readBuild(bundles: string): Build {
  const text = readFileSync(join(bundles, 'build.json'), 'utf8');
  return { protocol: PROTOCOL_VERSION, ...(JSON.parse(text) as Omit<Build, 'protocol'>) };
}
