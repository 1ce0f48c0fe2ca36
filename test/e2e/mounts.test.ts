import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';

const AGENT = `cat local/settings /again/page
  if [ "$LAZY_TURN_KIND" = ask ]; then touch /out/asked 2>&1 || true; exit; fi
  echo made > /out/made; touch modules/one; echo work > work
  git status --porcelain; commit Work`;

describeIf('engine', '[[mounts]] in a project', () => {
  test('reach the agent, a reader and the check, and stay out of the diff', async () => {
    const p = await drivenProject({
      runner: 'docker',
      agent: AGENT,
      config: {
        automation: { accept_check: 'cat local/settings; ls modules; git status --porcelain' },
        mounts: [
          { source: '{repo}/settings', target: '{worktree}/local/settings', readonly: true },
          { source: 'out', target: '/out' },
          { source: '{worktree}/pages', target: '/again' },
          { type: 'volume', target: '{worktree}/modules' },
        ],
      },
    });
    p.commit({ 'pages/page': 'page\n' }, 'Add a page');
    writeFiles(p.root, { settings: 'mine\n', 'out/kept': '' });

    await p.worked('t');
    expect((await p.settled('t')).turns.at(-1).content.trim()).toBe('mine\npage\n?? work');
    expect(textOf(join(p.root, 'out/made'))).toBe('made\n');
    expect(await p.changed('t')).toEqual(['work']);
    expect(await p.text('ask', 't', '-m', 'Look')).toMatch(/mine\s+page[^]*Read-only file system/);
    await p.call('merge/accept', 't');
    expect((await p.call('checks/last', 't')).check).toMatchObject({ output: 'mine' });

    for (const [source, what] of [
      [p.env.LAZY_HOME, "lazy's home"],
      [p.box.folder, 'would expose'],
    ]) {
      p.configure({ mounts: [{ source, target: '/data', readonly: true }] });
      expect(await p.refusal('start', '--goal', 'Try')).toMatchObject({
        code: 'mount_forbidden',
        message: expect.stringContaining(what),
      });
    }
  });
});
