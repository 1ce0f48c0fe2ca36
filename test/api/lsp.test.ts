import { realpathSync, symlinkSync, mkdirSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Command } from 'vscode-languageserver';
import { type DiffDocument, toUriParts } from '../../shared/diff-document';
import { reusedProject } from '../support/reused-project';
import { fileUri, lspEditor } from '../support/lsp-editor';
import { project, textOf } from '../support/project';
import { sandbox } from '../support/sandbox';
import { CODE, FINDING, RULES, SAMPLE, sampleAgent } from './lsp-sample';

const CHANGED = '\n(This line has changed since the review.)';
const REASON = "The agent's reason: The old rule broke $\u200b(bug) the build.";

const reuse = reusedProject({ repository: SAMPLE.repository });

async function started(agent = sampleAgent()) {
  const { p, t } = await reuse({ agent, config: SAMPLE.config });
  const loggedBefore = textOf(p.layout().log).length;
  return { ...(await startedIn(p, t)), logged: () => textOf(p.layout().log).slice(loggedBefore) };
}

async function startedIn(p: ReturnType<typeof project>, t: string) {
  const task = await p.work(t);
  const base = p.git('rev-parse', 'main');

  async function editor(params: object = {}) {
    const socket = createConnection(p.layout().socket);
    onTestFinished(() => void socket.destroy());
    const client = lspEditor(socket, socket);
    return { ...client, capabilities: (await client.initialize(params)).capabilities };
  }

  function diffUri(file: string, more: Partial<DiffDocument> = {}) {
    const whole = { side: 'new', from: base, to: task.head, scope: { kind: 'branch' } } as const;
    const { path, query } = toUriParts({ project: p.root, task: t, file, ...whole, ...more });
    return `lazy:${encodeURI(path)}?${encodeURIComponent(query)}`;
  }

  return {
    ...{ p, t, task, base, editor, diffUri },
    e: await editor(),
    worktreeUri: (file: string) => fileUri(join(task.worktree, file)),
    decisions: async () => {
      const { items } = await p.lazy('rpc', 'lazy/protected/list', JSON.stringify({ task: t }));
      return Object.fromEntries(items.map(({ path, decision }) => [path, decision]));
    },
  };
}

describe("a review's findings", () => {
  test('reach open files by push, and go once a turn has worked on them', async () => {
    const { p, t, e, diffUri, worktreeUri } = await started(
      sampleAgent([FINDING], 'await_file go'),
    );
    const uris = [diffUri(FINDING.file), worktreeUri(FINDING.file)];
    for (const uri of uris) await e.open(uri, CODE);

    await p.lazy('review', t);
    const diagnostic = {
      // In UTF-16 units, without the indentation.
      range: { start: { line: 1, character: 2 }, end: { line: 1, character: 20 } },
      ...{ severity: 1, source: 'lazy review', code: 'high', message: 'Never used.' },
    };
    for (const uri of uris) await expect.poll(() => e.diagnostics.get(uri)).toEqual([diagnostic]);

    const task = await p.lazy('unblock', t, '-m', 'Fix it').then(() => p.lazy('show', t));
    expect(e.marks(uris[0])).toEqual(['2: Never used.']);
    p.release(task, 'go');
    for (const uri of uris) await expect.poll(() => e.marks(uri)).toEqual([]);
  });

  test('follow their line through typing, a commit by hand and a rename', async () => {
    const { p, t, e, task, diffUri, worktreeUri } = await started();
    await p.lazy('review', t);
    const uri = worktreeUri(FINDING.file);
    await e.open(uri, `\ufeff// one\r\n${CODE.replaceAll('\n', '\r\n')}// last`);
    await expect.poll(() => e.marks(uri)).toEqual(['3: Never used.']);
    await e.edit(uri, CODE.replace('café', 'tea'));
    await expect.poll(() => e.marks(uri)).toEqual([`2: Never used.${CHANGED}`]);
    expect(e.diagnostics.get(uri)![0].severity).toBe(3);
    await e.close(uri);
    await expect.poll(() => e.marks(uri)).toEqual([]);

    const worktree = p.box.repositoryAt(task.worktree);
    worktree.git('mv', FINDING.file, 'moved.js');
    const to = worktree.commit({ 'moved.js': `\n\n${CODE}` });
    const shown = [diffUri('moved.js', { to }), worktreeUri('moved.js'), diffUri(FINDING.file)];
    for (const each of shown) await e.open(each);
    await expect
      .poll(() => shown.map(e.marks))
      .toEqual([['4: Never used.'], ['4: Never used.'], ['2: Never used.']]);

    await p.lazy('close', t, '--yes', '--reason', 'Not wanted.');
    await expect.poll(() => shown.map(e.marks)).toEqual([[], [], []]);
  });

  test('find a place however the reviewer names it, and no other document gets any', async () => {
    const { p, t, e, base, diffUri, logged } = await started(
      sampleAgent([
        { severity: 'low', file: './kept', body: 'The \u001b[2Jwhole file.' },
        { severity: 'medium', file: 'kept', line: 99, body: 'Past the end.' },
        { severity: 'critical', file: 'gone', line: 5, body: 'It was needed.' },
        { severity: 'high', file: 'rules', line: 1, body: 'Too lax.' },
        { severity: 'high', file: '../outside', line: 1, body: 'Nowhere.' },
      ]),
    );
    await p.lazy('review', t);
    const unmarked = [
      diffUri('rules', { side: 'old' }),
      diffUri('rules', { to: base }),
      diffUri('rules', { to: 'f'.repeat(40) }),
      diffUri('rules', { to: '--output=x' }),
      diffUri('rules', { project: '/another' }),
      diffUri('rules', { task: 'none' }),
      fileUri(join(p.root, 'rules')),
      'lazy:/t/rules?%zz',
      'untitled:1',
      'no address',
    ];
    const [kept, gone] = [diffUri('kept'), diffUri('gone', { side: 'old' })];
    for (const uri of [...unmarked, kept, gone]) await e.open(uri);

    await expect.poll(() => e.marks(gone)).toEqual(['1: It was needed.']);
    expect(e.marks(kept)).toEqual(['1: The whole file.', '2: Past the end.']);
    expect(e.diagnostics.get(kept)!.map(({ severity }) => severity)).toEqual([3, 2]);
    expect([...e.diagnostics.keys()]).toEqual([kept, gone]);
    for (const uri of unmarked) expect(await e.titles(uri)).not.toContain('Approve');
    expect(logged()).not.toMatch(/failed|could not/);
  });

  test("reach an editor that has resolved a link on the way to lazy's home", async () => {
    const { folder } = sandbox();
    mkdirSync(join(folder, 'real'));
    symlinkSync(join(folder, 'real'), join(folder, 'link'));
    const env = { LAZY_HOME: join(folder, 'link', 'h') };
    const own = project({ ...SAMPLE, agent: sampleAgent(), env });
    const { p, t, e, task } = await startedIn(own, 't');
    await p.lazy('review', t);
    const uri = fileUri(realpathSync(join(task.worktree, FINDING.file)));
    await e.open(uri, CODE);
    await expect.poll(() => e.marks(uri)).toEqual(['2: Never used.']);
  });
});

describe("a protected file's lenses", () => {
  test("show its state and the agent's reason, decide it, and are refreshed by anyone's decision", async () => {
    const { p, t, e, diffUri, worktreeUri, decisions } = await started();
    const [inDiff, inWorktree] = [diffUri('rules'), worktreeUri('rules')];
    const [deleted, free] = [diffUri('gone', { side: 'old' }), diffUri(FINDING.file)];
    for (const uri of [inDiff, inWorktree, deleted, free]) await e.open(uri, RULES);
    const undecided = ['Protected file, undecided', 'Approve', 'Reject'];
    expect(await e.titles(inDiff)).toEqual([...undecided, REASON]);
    expect(await e.titles(inWorktree)).toEqual([...undecided, REASON]);
    expect(await e.titles(deleted)).toEqual([...undecided, 'The agent gave no reason']);
    expect(await e.titles(free)).toEqual([]);

    await e.click(inDiff, REASON);
    await e.click(inDiff, 'Approve');
    await e.click(deleted, 'Reject');
    expect(await decisions()).toEqual({ rules: 'approved', gone: 'rejected' });
    expect(await e.titles(inWorktree)).toEqual([
      'Protected file, approved',
      'Reject',
      'Undo',
      REASON,
    ]);
    await e.click(inWorktree, 'Undo');
    expect(await decisions()).toMatchObject({ rules: null });

    const before = e.heard.refreshes;
    await p.lazy('protected', t, '--reject', 'rules');
    await expect.poll(() => e.heard.refreshes).toBeGreaterThan(before);
    expect(await e.titles(inDiff)).toEqual(['Protected file, rejected', 'Approve', 'Undo', REASON]);

    await p.lazy('close', t, '--yes', '--reason', 'Not wanted.');
    expect(await e.titles(inDiff)).toEqual([]);
  });

  test('never approve a version other than the one on screen', async () => {
    const later = 'echo "strict = never" > rules; commit Again';
    const { p, t, e, diffUri, worktreeUri, decisions } = await started(sampleAgent([], later));
    const uris = [diffUri('rules'), worktreeUri('rules')];
    for (const uri of uris) await e.open(uri, RULES);
    const [, approve] = await e.lenses(uris[1]);

    await p.lazy('unblock', t, '-m', 'Go on');
    await p.settled(t);
    await expect.poll(() => e.heard.refreshes).toBeGreaterThan(0);
    await expect(e.run(approve)).rejects.toMatchObject({ data: { code: 'head_moved' } });
    for (const uri of uris) {
      expect(await e.titles(uri)).toEqual([
        "Protected file, undecided (this text is not the task's last commit)",
        'The agent gave no reason',
      ]);
    }

    await e.edit(uris[1], 'strict = never\n');
    await e.click(uris[1], 'Approve');
    expect(await decisions()).toMatchObject({ rules: 'approved' });
  });

  test("are code actions where there are no lenses, and run with the caller's own rights", async () => {
    const { e, editor, diffUri, decisions } = await started();
    const uri = diffUri('rules');
    const plain = await editor({ capabilities: { textDocument: {} } });
    expect(e.capabilities).toMatchObject({ codeLensProvider: {} });
    expect(e.capabilities.codeActionProvider).toBeUndefined();
    expect(plain.capabilities.codeActionProvider).toBe(true);
    expect((await editor({ capabilities: {} })).capabilities).toEqual({});
    await plain.open(uri);
    const [approve] = await plain.connection.sendRequest<Command[]>('textDocument/codeAction', {
      textDocument: { uri },
    });
    expect(approve.title).toBe(`Approve: Protected file, undecided. ${REASON}`);

    const builder = await editor({ initializationOptions: { as: 'builder' } });
    await expect(builder.run(approve)).rejects.toMatchObject({ data: { code: 'not_allowed' } });
    const invalid = { code: -32803, data: { code: 'invalid_params' } };
    const [argument] = approve.arguments!;
    await expect(e.run({ ...approve, command: 'other' })).rejects.toMatchObject(invalid);
    await expect(
      e.run({ ...approve, arguments: [{ ...argument, head: undefined }] }),
    ).rejects.toMatchObject(invalid);
    await expect(e.connection.sendRequest('textDocument/definition', {})).rejects.toMatchObject({
      code: -32601,
    });
    expect(await decisions()).toMatchObject({ rules: null });

    await plain.run(approve);
    expect(await decisions()).toMatchObject({ rules: 'approved' });
    await expect.poll(() => e.heard.others).toContain('lazy/events/changed');
    expect(plain.heard.refreshes).toBe(0);
  });
});
