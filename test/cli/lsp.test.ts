import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { CODE, FINDING, RULES, SAMPLE, sampleAgent } from '../api/lsp-sample';
import { fileUri, lspEditor } from '../support/lsp-editor';
import { CLI, project } from '../support/project';

function launch(p: ReturnType<typeof project>, cwd = p.root, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args, 'lsp', '--stdio'], { cwd, env: p.env });
  onTestFinished(() => void child.kill());
  const exited = new Promise((done) => child.once('close', done));
  return { ...lspEditor(child.stdout, child.stdin), child, exited };
}

describe('lazy lsp', () => {
  test('starts the daemon, and leaves it running however the editor leaves', async () => {
    const p = project();
    const polite = launch(p);
    expect(await polite.initialize()).toMatchObject({
      serverInfo: { name: 'lazy' },
      capabilities: { codeLensProvider: {} },
    });
    const { pid } = await p.lazy('daemon', 'status');
    expect(await polite.connection.sendRequest('shutdown')).toBeNull();
    await polite.connection.sendNotification('exit');
    expect(await polite.exited).toBe(0);

    const [abrupt, gone] = [launch(p), launch(p)];
    await Promise.all([abrupt.initialize(), gone.initialize()]);
    await abrupt.connection.sendNotification('exit');
    gone.child.stdin.end();
    expect([await abrupt.exited, await gone.exited]).toEqual([1, 0]);
    expect(await p.run(['lsp'])).toMatchObject({ code: 0, stdout: '' });
    expect(await p.lazy('daemon', 'status')).toMatchObject({ running: true, pid });
  });

  test("finds the project by -C, else the editor's root, and says what to do if there is none", async () => {
    const p = project();
    const elsewhere = p.box.home;
    const found = { lazy: { root: p.root } };
    await expect(launch(p, elsewhere).initialize()).rejects.toThrow(
      /not in a git repository.*lazy playground/,
    );
    expect(await launch(p, elsewhere).initialize({ rootUri: fileUri(p.root) })).toMatchObject(
      found,
    );
    expect(
      await launch(p, elsewhere, '-C', p.root).initialize({ rootUri: fileUri(elsewhere) }),
    ).toMatchObject(found);
  });

  test('serves a worktree, through a crash of the daemon, a stop and a start', async () => {
    const p = project({ ...SAMPLE, agent: sampleAgent() });
    const { worktree } = await p.work('t');
    await p.lazy('review', 't');
    const e = launch(p, worktree);
    await e.initialize({ workspaceFolders: [{ uri: fileUri(worktree), name: 't' }] });
    const [code, rules] = [FINDING.file, 'rules'].map((file) => fileUri(join(worktree, file)));
    await e.open(fileUri(join(worktree, 'kept')), 'x'.repeat(LIMITS.protocolMessage));
    await e.open(code, CODE);
    await e.open(rules, RULES);
    await e.edit(code, `\n${CODE}`);
    await expect.poll(() => e.marks(code)).toEqual(['3: Never used.']);
    await e.click(rules, 'Approve');

    await p.killDaemon();
    await expect.poll(() => e.heard.refreshes).toBeGreaterThan(1);
    await expect.poll(() => e.titles(rules)).toContain('Protected file, approved');
    await expect.poll(() => e.marks(code)).toEqual(['3: Never used.']);

    const [, reject] = await e.lenses(rules);
    await p.lazy('daemon', 'stop');
    await expect.poll(() => e.marks(code)).toEqual([]);
    expect(await e.lenses(rules)).toEqual([]);
    await expect(e.run(reject)).rejects.toThrow(/has been stopped.*lazy daemon start/);
    expect(await p.lazy('daemon', 'status')).toMatchObject({ running: false });

    await p.lazy('daemon', 'start');
    await expect.poll(() => e.marks(code)).toEqual(['3: Never used.']);
    await expect(
      e.run({ ...reject, arguments: [{ ...reject.arguments![0], file: 'kept' }] }),
    ).rejects.toThrow(/no change that needs a decision.*lazy protected t/);
    expect(e.heard.others).toEqual([]);
  });
});
