import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../../../shared/shell-quote';

/** The pushes that each hook acts on, by the ref that it is given. */
const HOOKS = { 'pre-receive': '*', update: 'refs/pull/*', 'post-receive': '*' };

/**
 * Hooks for all repositories, in place of those that Gitea writes. Those start the program three
 * times for each push, also where it has nothing to do, as for the pushes that it makes internally.
 */
export function writeHooks(folder: string, { program, ini }: { program: string; ini: string }) {
  mkdirSync(folder);
  // Gitea may run as another user, whom the umask must not keep out.
  chmodSync(folder, 0o755);
  for (const [name, refs] of Object.entries(HOOKS)) {
    const gitea = [program, 'hook', `--config=${ini}`, name].map(shellQuote).join(' ');
    const script = `#!/bin/sh
[ "$GITEA_INTERNAL_PUSH" != true ] || exit 0
case $1 in ${refs}) GOGC=off exec ${gitea} "$@" ;; esac
`;
    writeFileSync(join(folder, name), script);
    chmodSync(join(folder, name), 0o755);
  }
}
