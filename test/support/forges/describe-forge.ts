import { describe } from 'vitest';
import type { ForgeKind } from '../../../shared/forge';
import { describeIf } from '../requirements';

/** A suite on one kind of forge. Only Gitea needs anything of the machine. */
export function describeForge(kind: ForgeKind, name: string, body: () => void) {
  if (kind === 'gitea') describeIf('gitea', name, body);
  else describe(name, body);
}
