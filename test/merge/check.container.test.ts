import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { drivenProject } from './driven-project';

/** `rename` renames what `caller` begins to call. On a second turn, `caller` follows the rename. */
const AGENT = `case $LAZY_TASK-$turn in
  rename-*) echo 'hello() { :; }' > lib.sh ;;
  caller-1) echo '. ./lib.sh; greet' > use.sh ;;
  *) grep -q hello lib.sh; echo '. ./lib.sh; hello' > use.sh ;;
esac
echo planted > "$HOME/planted"; commit Work`;

describeIf('engine', 'the accept check, in a container', () => {
  test('two tasks that pass alone and fail together cannot break the target', async () => {
    const p = await drivenProject({
      runner: 'docker',
      agent: AGENT,
      config: {
        worktree: { include: ['.env'] },
        automation: {
          setup: 'touch installed',
          accept_check: `set -e; [ -e installed ]; grep -q local .env; [ ! -e "$HOME/planted" ]
            [ -z "$(git status --porcelain)" ]; git rev-parse HEAD; sh use.sh`,
        },
      },
    });
    const files = { 'lib.sh': 'greet() { :; }\n', 'use.sh': '', '.gitignore': 'installed\n.env\n' };
    p.commit(files, 'Add a library');
    writeFiles(p.root, { '.env': 'local' });
    await p.worked('rename');
    const caller = await p.worked('caller');

    const { code, stdout, stderr } = await p.run(['accept', 'rename', 'caller']);
    expect([code, stdout]).toEqual([1, expect.stringContaining('Accepted rename')]);
    expect(stderr).toMatch(/caller has not landed[^]*greet: not found[^]*lazy check caller --send/);
    const tip = p.git('rev-parse', 'main').trim();
    expect((await p.call('checks/last', 'rename')).check).toMatchObject({ output: tip });
    expect(readFileSync(join(p.root, 'use.sh'), 'utf8')).toBe('');

    const { action } = (await p.call('merge/gates', 'caller')).check!.lastFailure!.remedy;
    await p.client.request(action!.method, action!.params);
    await p.rested('caller');
    expect(p.prompt(caller, 2)).toContain('greet: not found');
    await p.call('merge/accept', 'caller');
    expect(readFileSync(join(p.root, 'use.sh'), 'utf8')).toContain('hello');
    expect(await p.containers()).toEqual([]);
  });

  test('what a check leaves is never run or followed, and goes after a crash too', async () => {
    const p = await drivenProject({ runner: 'docker' });
    const outside = join(p.box.folder, 'outside');
    writeFiles(outside, { kept: 'kept' });
    await p.worked('t');
    const leavesTraps = `ln -s ${outside} link; ln -s ${outside} "$HOME/link"; mkfifo .gitignore
      git init -q nested; git -C nested config core.fsmonitor 'touch ${outside}/ran'
      mkdir -p locked/in; chmod 0 locked; env; lazy-agent call lazy_status '{}' && echo has-tools
      touch ready`;
    p.configure({ automation: { accept_check: `${leavesTraps}; sleep 600` } });
    const checks = join(p.layout().folder, 'checks');
    const { id } = await p.show('t');

    p.background('accept', 't');
    const isReady = () => existsSync(join(checks, id, 'tree', 'ready'));
    await expect.poll(isReady, { timeout: 60_000 }).toBe(true);
    const labels = ['lazy.purpose=check', `lazy.task=${id}`];
    const [container] = await engine().docker.listContainers({ filters: { label: labels } });
    const { HostConfig } = await engine().docker.getContainer(container.Id).inspect();
    expect(HostConfig.NetworkMode).toBe('none');
    await p.killDaemon();
    p.configure({ automation: { accept_check: leavesTraps } });

    expect((await p.settled('t')).status).toBe('complete');
    const { output } = (await p.lazy('check', 't')).check;
    expect(output).toContain('LAZY_TASK=t');
    expect(output).not.toMatch(/has-tools|LAZY_MODEL|ANTHROPIC|TOKEN=/);
    expect(readdirSync(outside)).toEqual(['kept']);
    expect(readdirSync(checks)).toEqual([]);
    expect(p.git('worktree', 'list')).not.toContain('checks');
    await expect.poll(p.containers, { timeout: 30_000 }).toEqual([]);
  });
});
