import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runningDaemons } from '../../server/client/all-daemons';
import { stopDaemon } from '../../server/client/stop-daemon';
import { reusedProject } from '../support/reused-project';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';

describeIf('tmux', 'in a terminal', () => {
  const reuse = reusedProject();

  test('init asks about the set-up, and auth guides to a token that it does not echo', async () => {
    const p = project({ config: null, repository: { files: { 'package-lock.json': '{}' } } });
    const { type, shows, screen } = terminal(p);
    type('lazy init');
    await shows(/Shall lazy run "npm ci/);
    type('');
    await shows(/Wrote .*lazy\.toml[^]*lazy auth set anthropic/);

    type('lazy auth set');
    await shows(/claude setup-token[^]*Paste the credential/);
    type('sk-ant-oat01-made-up');
    await shows(/Stored the subscription token/);
    expect(screen()).not.toContain('made-up');
  });

  test('a refusal offers to store a key that this shell has, and the turn then starts', async () => {
    const script = {
      harness: 'command',
      command: ['true'],
      credential: 'anthropic',
      endpoint: 'http://127.0.0.1:1',
    };
    const p = project({ config: { agents: { script } } });
    await p.lazy('create', '--goal', 'T');
    const { type, shows } = terminal(p, { ANTHROPIC_API_KEY: 'made-up-key' });

    type('lazy start t');
    await shows(/This shell has ANTHROPIC_API_KEY/);
    type('');
    await shows(/✓ Launching script[^]*t is working/);
    expect(await p.lazy('auth')).toMatchObject([{ name: 'anthropic', source: 'stored' }]);
  });

  test("feedback is the edits to the agent's reply, and survives an editor that fails", async () => {
    const { p, t } = await reuse();
    const task = await p.work(t);
    const { type, shows, screen } = terminal(p);

    type(`EDITOR=true lazy unblock ${t}`);
    await shows(/Nothing was written, so nothing was sent/);

    type(`EDITOR='f() { echo "Half a thought" >> "$1"; return 1; }; f' lazy unblock ${t}`);
    await shows(/Your text is in .*\.md/);
    const saved = textOf(/Your text is in (.*\.md)/.exec(screen())![1]);
    expect(saved).toBe('Wrote c.\nHalf a thought\n');

    type(`EDITOR='echo "A whole thought" >>' lazy unblock ${t}`);
    await shows(RegExp(`${t} is working on turn 2`));
    await p.settled(t);
    expect(p.prompt(task, 2)).toMatch(
      /I marked up your last reply[^]*\n Wrote c.\n\+A whole thought\n/,
    );
  });

  test('edits survive an unblock that is refused once the editor has closed', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    const { type, shows, screen } = terminal(p);

    type(`EDITOR='lazy close ${t}; echo "Too late" >>' lazy unblock ${t}`);
    await shows(/cannot be given feedback[^]*Your text is in .*\.md/);
    expect(textOf(/Your text is in (.*\.md)/.exec(screen())![1])).toBe('Wrote c.\nToo late\n');
  });

  test('a diff is coloured unless NO_COLOR is set, and shows hidden characters', async () => {
    const { p, t } = await reuse({ agent: `printf 'safe\\033[8mhidden\\n' > c; commit Add` });
    await p.work(t);
    const { type, shows, screen } = terminal(p);

    type(`NO_COLOR=1 lazy diff ${t}`);
    await shows(/\+safe\\u001b\[8mhidden/);
    expect(screen('-e')).not.toContain('\x1b[32m');
    type(`lazy diff ${t}`);
    await expect.poll(() => screen('-e')).toContain('\x1b[32m+safe');
  });

  test('the list gives up columns to fit a narrow window', async () => {
    const { p } = await reuse();
    await p.lazy(
      'create',
      '--goal',
      'Refactor the authentication middleware for all 修复 of the routes',
    );
    const { type, shows, screen } = terminal(p);
    type('stty columns 70; clear; lazy list');
    await shows(/backlog.*Refactor the.*…/);

    expect(screen()).not.toContain('AGENT');
    expect(
      screen()
        .match(/^refactor.*/m)![0]
        .trimEnd().length,
    ).toBeLessThanOrEqual(70);
  });

  test('the playground leaves its tasks, and its instructions lead to an accept', async () => {
    const p = project();
    const scratch = join(p.box.folder, 'scratch');
    mkdirSync(scratch);
    const { type, shows, screen } = terminal(p, { TMPDIR: scratch });
    type('lazy playground');
    await shows(/sign-in\?ticket=[^]*Your turn[^]*rm -rf .*\n/);
    const home = join(/rm -rf (.*)/.exec(screen())![1].trim(), 'home');
    onTestFinished(async () => {
      for (const { layout } of await runningDaemons(home)) await stopDaemon(layout);
    });

    const instructions = screen()
      .split('Your turn')[1]
      .split('To throw')[0]
      .match(/^ {2}\S.*/gm)!;
    for (const line of instructions) type(line.trim().replace(/^git /, 'git --no-pager '));
    await shows(/Accepted add-tip[^]*Lazy-Task: [^]*tip\.test\.mjs/);
  });
});
