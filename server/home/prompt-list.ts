import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Prompt {
  name: string;
  text: string;
}

/** All that lazy says to agents, as the build listed it beside the bundles. */
export function readPrompts(bundles: string): Prompt[] {
  return JSON.parse(readFileSync(join(bundles, 'prompts.json'), 'utf8')) as Prompt[];
}
