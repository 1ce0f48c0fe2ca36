import { join } from 'node:path';

/** Where an installation keeps the example that explains every key of lazy.toml. */
export function exampleConfigPath(bundles: string): string {
  return join(bundles, '..', 'lazy.toml.example');
}
