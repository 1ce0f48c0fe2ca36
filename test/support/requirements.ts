import { appendFileSync } from 'node:fs';
import { describe, inject, it } from 'vitest';
import type { Requirement } from './global-setup';

export type { Requirement };

/**
 * A suite that needs something of the machine. Without it the suite is skipped and named at the
 * end of the run, or fails under CI. `body` then never runs, so it may call `engine()` freely.
 */
export function describeIf(requirement: Requirement, name: string, body: () => void) {
  const reason = inject('whyMissing')[requirement];
  if (reason === null) {
    describe(name, body);
  } else if (process.env.CI) {
    it(name, () => {
      throw new Error(`This suite needs ${requirement}, and CI skips nothing. ${reason}`);
    });
  } else {
    appendFileSync(inject('skipLog'), `  ${name} (needs ${requirement}): ${reason}\n`);
    it.skip(name);
  }
}
