import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { commands, window } from 'vscode';
import type { Project } from '../../../extension/connection/project';
import { isRunning } from '../../support/project-driver';
import {
  activated,
  anotherProject,
  eventually,
  intercept,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { addFolder, removeFolder } from '../support/host/folders';

async function connected(root: string) {
  const { projects } = await activated();
  await until(() => projects.get(root).state.kind === 'connected');
  return projects.get(root);
}

const stateOf = ({ state }: Project) => (state.kind === 'down' ? state.problem.code : state.kind);
const pidOf = async (found: Project) => (await found.call('lazy/daemon/status', {})).pid;
const codesOf = ({ tasks }: Project) => tasks.map(({ code }) => code);

describe('a workspace of several folders', () => {
  it("has a daemon for each project, and lets go of one with the project's last folder", async () => {
    const { projects } = await activated();
    const other = anotherProject('second-root');
    onTestEnd(() => other.lazy('daemon', 'stop'));
    const inner = join(other.root, 'inner');
    mkdirSync(inner);
    await addFolder(other.root);
    await addFolder(inner);
    const [first, second] = [await connected(project.root), await connected(other.root)];
    assert.equal(projects.all.length, 2);

    other.agentFor('there', 'await_file go; echo x > x; commit X');
    const task = await other.start('there');
    await project.lazy('create', '--code', 'here', '--goal', 'Stay');
    await eventually(() => assert.deepEqual([first, second].map(codesOf), [['here'], ['there']]));

    // The extension started this daemon, and ps prints its environment after its command.
    const pid = await pidOf(second);
    const described = execFileSync('ps', ['eww', '-p', String(pid)], { encoding: 'utf8' });
    assert.ok(Object.keys(process.env).some((name) => name.startsWith('VSCODE_')));
    assert.ok(described.includes(' LAZY_HOME='));
    assert.deepEqual(described.match(/\bVSCODE_\w+(?==)/g), null);

    await removeFolder(other.root);
    assert.equal(projects.get(other.root), second);
    await removeFolder(inner);
    assert.deepEqual(projects.all, [first]);
    other.release(task, 'go');
    assert.equal((await other.settled('there')).status, 'blocked');
    assert.ok(isRunning(pid));
  });

  it('leaves a repository alone until it has a lazy.toml', async () => {
    const { projects } = await activated();
    const other = anotherProject('not-yet', { config: null });
    await addFolder(other.root);
    assert.equal(projects.all.length, 1);

    other.resetConfig();
    onTestEnd(() => other.lazy('daemon', 'stop'));
    assert.deepEqual((await connected(other.root)).tasks, []);
  });
});

describe('the daemon', () => {
  it('shows as down when it is killed, and comes back with no pop-up', async () => {
    const found = await connected(project.root);
    const popUps = intercept(window, 'showErrorMessage');
    const states = new Set<string>();
    const listener = found.onDidChange(() => states.add(stateOf(found)));
    onTestEnd(() => listener.dispose());
    const pid = await pidOf(found);

    await project.killDaemon(pid);
    await until(() => states.has('connection_lost') && stateOf(found) === 'connected');
    assert.notEqual(await pidOf(found), pid);
    await project.lazy('create', '--code', 'after-crash', '--goal', 'Be heard of');
    await until(() => codesOf(found).includes('after-crash'));
    assert.deepEqual(popUps, []);
  });

  it('is replaced on request while it hangs in the handshake', async () => {
    const { projects } = await activated();
    const other = anotherProject('hung');
    const { pid } = await other.lazy('daemon', 'start');
    process.kill(pid, 'SIGSTOP');
    onTestEnd(() => other.lazy('daemon', 'stop'));
    const popUps = intercept(window, 'showErrorMessage');
    await addFolder(other.root);
    const found = projects.get(other.root);
    await project.lazy('create', '--code', 'meanwhile', '--goal', 'Be heard of');
    await until(() => codesOf(projects.get(project.root)).includes('meanwhile'));
    assert.notEqual(stateOf(found), 'connected');

    await commands.executeCommand('lazy.restartDaemon', other.root);
    assert.notEqual(await pidOf(found), pid);
    assert.deepEqual(popUps, []);
  });

  it('stays stopped, whoever stopped it, until someone starts it', async () => {
    const { projects } = await activated();
    const found = await connected(project.root);
    async function assertStopped() {
      await until(() => stateOf(found) === 'daemon_stopped');
      projects.discover();
      await assert.rejects(pidOf(found), { code: 'daemon_stopped' });
      assert.equal((await project.lazy('daemon', 'status')).running, false);
    }

    await project.lazy('daemon', 'stop');
    await assertStopped();
    await commands.executeCommand('lazy.reconnect');
    assert.equal(stateOf(found), 'connected');

    await commands.executeCommand('lazy.stopDaemon');
    await assertStopped();
    const { pid } = await project.lazy('daemon', 'start');
    assert.equal(await pidOf(await connected(project.root)), pid);

    await commands.executeCommand('lazy.restartDaemon');
    assert.notEqual(await pidOf(found), pid);
  });
});
