import { constants } from 'node:fs';
import { access } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import { missingFilterProgram, programsOf } from '../git/filters';
import type { Worktree } from './worktree';

const SHELL_WORDS = ['cd', 'exec', 'eval', 'command', 'if', 'case', 'for', 'while', 'set', '.'];

/** A checkout runs only the smudge side. Without this, the clean side would fail after the work. */
export async function requireFilterPrograms({ site, git, settings }: Worktree): Promise<void> {
  for (const name of settings.namesIn('filter')) {
    if (!settings.isOn(`filter.${name}.required`) || !/^[\w-]+$/.test(name)) continue;
    for (const program of programsOf(settings, name)) {
      const folders = program.includes('/') ? [site.repo.root] : git.env.PATH?.split(delimiter);
      if (SHELL_WORDS.includes(program) || (await isInAny(folders ?? [], program))) continue;
      const users = await git
        .with({ env: { GIT_LITERAL_PATHSPECS: '0' } })
        .text(['ls-files', '--', `:(attr:filter=${name})`]);
      if (users !== '') throw missingFilterProgram(program);
    }
  }
}

async function isInAny(folders: string[], program: string): Promise<boolean> {
  const checks = folders.map((folder) => access(resolve(folder, program), constants.X_OK));
  return (await Promise.allSettled(checks)).some(({ status }) => status === 'fulfilled');
}
