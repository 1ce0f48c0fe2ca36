import { FORGE_NAMES } from './forge-wording';
import type { Detection } from './protocol/setup';

/** What lazy found in a repository, by the names that people see. */
export function detectedFacts({
  defaultBranch,
  remote,
  forge,
  engine,
  setup,
}: Detection): Record<string, string> {
  const lacking = setup?.needsTools.length
    ? ` (commented out: the image lacks ${setup.needsTools.join(', ')})`
    : '';
  return {
    'Default branch': defaultBranch,
    Remote: remote ?? 'none',
    ...(forge && { Forge: forgeFact(forge) }),
    Engine: engine ?? 'none found',
    'Set-up': setup === null ? 'none' : setup.command + lacking,
  };
}

/** What the person is asked to agree to, as the end of "Shall lazy…". */
export function setupProposal({ setup }: Detection): string | null {
  // One whose tools the image lacks is written as a comment, so there is nothing to agree to.
  if (setup === null || setup.needsTools.length > 0) return null;
  return `run "${setup.command}" in each task's container before its first turn`;
}

function forgeFact({ host, driver }: NonNullable<Detection['forge']>): string {
  return driver === null
    ? `not recognised. If ${host} is one, set remote.driver to github, gitlab or gitea`
    : `${FORGE_NAMES[driver]} at ${host}. An accept also pushes its target`;
}
