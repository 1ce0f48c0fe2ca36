import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ForgeKind } from '../../../shared/forge';
import { suiteForgeProject } from '../../support/forges/forge-project';

/** It adds to a file named for its task, and then runs whatever follows `RUN ` in its prompt. */
const AGENT = `echo "turn $turn" >> $LAZY_TASK
  eval "$(printf '%s\\n' "$prompt" | sed -n 's/.*RUN //p' | tail -n 1)"
  commit "Turn $turn"; echo "Did turn $turn."`;

export const TEMPLATES: Record<ForgeKind, string> = {
  github: '.github/PULL_REQUEST_TEMPLATE.md',
  gitlab: '.gitlab/merge_request_templates/Default.md',
  gitea: '.gitea/pull_request_template.md',
};

/** A project on a forge for a whole suite, with what its tests do again and again. */
export function submitStage(kind: ForgeKind) {
  const p = suiteForgeProject(kind, {
    agent: AGENT,
    config: { permissions: { protected: ['guarded'] } },
    repository: { files: { a: 'a\n', guarded: 'old\n', [TEMPLATES[kind]]: '- [ ] Tested\n' } },
  });

  const requestsOf = async (code: string) =>
    (await p.origin.requests()).filter(({ branch }) => branch === `lazy/${code}`);
  const refresh = async (task: string) =>
    JSON.parse(await p.text('rpc', 'lazy/forge/refresh', JSON.stringify({ task })));

  return {
    p,
    requestsOf,
    refresh,
    requestOf: async (code: string) => (await requestsOf(code)).at(-1)!,

    async submitted(code: string, ...flags: string[]) {
      await p.work(code, ...flags);
      return p.lazy('submit', code, '--yes');
    },

    async turn(code: string, message = 'RUN true') {
      await p.lazy('unblock', code, '-m', message);
      await p.lazy('wait', code);
      return refresh(code);
    },

    /** Empty if the forge has no such branch. */
    tipOf: (branch: string) =>
      p.git('ls-remote', p.origin.colleagueUrl, `refs/heads/${branch}`).slice(0, 40),

    /** Someone else's clone, on one of the forge's branches. */
    colleague(branch: string) {
      const root = mkdtempSync(join(p.box.folder, 'colleague-'));
      p.git('clone', '--quiet', '--branch', branch, p.origin.colleagueUrl, root);
      return p.box.repositoryAt(root);
    },

    /** A real forge tells of a push a moment after it has happened. */
    reaches: (code: string, facts: object) =>
      expect
        .poll(async () => (await requestsOf(code)).at(-1), { interval: 500 })
        .toMatchObject(facts),
  };
}
