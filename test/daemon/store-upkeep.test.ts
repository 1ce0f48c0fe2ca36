import fs, { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectToDaemon } from '../../server/client/connect';
import { takeInstanceLock } from '../../server/daemon/instance-lock';
import { backUp } from '../../server/daemon/upkeep/back-up';
import { chooseBackup, restore } from '../../server/daemon/upkeep/restore';
import { beginBackingUp } from '../../server/daemon/upkeep/schedule';
import { lastBuilderFolder } from '../../server/home/builder-folders';
import { ProjectLayout } from '../../server/home/layout';
import { logTo } from '../../server/home/log';
import { type Backup, listBackups, surplusBackups } from '../../server/home/store-backups';
import { runUpkeep } from '../../server/home/store-upkeep';
import { JobQueue } from '../../server/jobs/queue';
import { inspectStore } from '../../server/store/inspect';
import { MIGRATIONS } from '../../server/store/migrate';
import type { MemberId, ProjectId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { keepSession } from '../support/claude-sessions';
import { BUNDLES, project, textOf } from '../support/project';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import { addTask, DRIVER, inFormat, openStore, PERSON } from '../support/store';

const HOUR = 3_600_000;
const refusal = (code: string) => expect.objectContaining({ code });

/** A project's state with one task in it, and no daemon. */
function storeSite() {
  const layout = new ProjectLayout(temporaryFolder(), '0123456789ab' as ProjectId);
  const open = openStore(join(layout.folder, 'store.db'));
  addTask(open, 'first');
  return { driver: DRIVER, layout, store: open.path, open };
}

/** Overwrites all but the first page, so that the file is still taken for a database. */
function damage(path: string) {
  writeFileSync(path, readFileSync(path).fill('x', 4096));
}

test('a damaged store is found and restored without a daemon, and no work is lost', async () => {
  const p = project();
  await p.work('before');
  await p.lazy('create', '--code', 'planned', '--goal', 'G');
  const { path } = await p.lazy('system', 'store-backup');
  await p.work('after');
  await p.lazy('start', 'planned');
  await p.lazy('wait', 'planned');
  await p.lazy('daemon', 'stop');
  const store = join(p.layout().folder, 'store.db');
  damage(store);
  const damaged = readFileSync(store);

  expect((await p.refusal('list')).remedy.command).toBe('lazy system store-restore');
  const checked = await p.run(['system', 'store-check']);
  expect(checked.code).toBe(1);
  expect(checked.stdout).toMatch(new RegExp(`malformed[^]*store-restore[^]*manual .* ${path}`));
  expect((await p.refusal('system', 'store-restore')).code).toBe('confirmation_needed');

  const { restored, replaced } = await p.lazy('system', 'store-restore', '--yes');
  expect(restored).toBe(path);
  expect(readFileSync(replaced).equals(damaged)).toBe(true);
  expect(await p.run(['accept', 'before'])).toMatchObject({ code: 0 });
  expect(p.git('show', 'lazy/after:c')).toBe('turn 1');
  // Forgotten work is taken over neither by its own task nor by a new task of its name.
  const codes = ['after', 'planned'];
  for (const code of codes) {
    const draft = join(p.layout().worktree(code), 'draft');
    writeFileSync(draft, `unsaved ${code}`);
    const create = ['create', '--code', code, '--goal', 'Again'];
    if (code === 'after') expect((await p.refusal(...create)).code).toBe('code_taken');
    else expect((await p.refusal('start', code)).code).toBe('branch_exists');
    p.git('branch', '-m', `lazy/${code}`, `old-${code}`);
    if (code === 'after') await p.lazy(...create);
    expect(await p.refusal('start', code)).toMatchObject({
      code: 'worktree_exists',
      remedy: { command: 'lazy doctor --clean-worktrees' },
    });
    expect(textOf(draft)).toBe(`unsaved ${code}`);
  }
  await p.lazy('doctor', '--clean-worktrees', '--yes');
  const kept = p.git('for-each-ref', '--format=%(refname)', 'refs/lazy/tasks/*/uncommitted');
  const drafts = kept.split('\n').map((ref) => p.git('show', `${ref}:draft`));
  expect(drafts.sort()).toEqual(['unsaved after', 'unsaved planned']);
  for (const code of codes) {
    await p.lazy('start', code);
    expect(await p.settled(code)).toMatchObject({ status: 'blocked', problem: null });
    expect(p.git('show', `old-${code}:c`)).toBe('turn 1');
  }
  expect(p.git('show', 'lazy/planned:draft')).toBe('unsaved planned');

  // With the daemon running this time, and then with no store at all.
  await p.lazy('system', 'store-restore', '--yes');
  rmSync(store);
  expect((await p.refusal('list')).code).toBe('store_missing');
  expect(existsSync(store)).toBe(false);
});

test("a restore gives no forgotten builder's home away, and its undoing returns variables", async () => {
  const p = project();
  await p.lazy('create', '--code', 'reopened', '--goal', 'G');
  await p.lazy('close', 'reopened', '--reason', 'No', '--yes');
  await p.lazy('system', 'store-backup');
  await p.lazy('reopen', 'reopened');
  await p.lazy('create', '--code', 'later', '--goal', 'G');
  const codes = ['reopened', 'later'];
  for (const code of codes) await p.run(['env', 'set', code, 'KEY'], { input: `key of ${code}` });
  const { variables, builders } = p.layout();
  writeFiles(builders, { '1/home/session': 'Private', '7/home/session': 'Private' });

  const { replaced } = await p.lazy('system', 'store-restore', '--yes');
  keepSession(join(p.env.HOME, '.claude'), 'session', p.root, ['Hello']);
  const imported = await p.lazy('import-conversation', '--all');
  expect(imported).toMatchObject([{ id: 8 }]);
  expect(textOf(variables)).not.toContain('key of reopened');
  const spared = `${replaced}.variables.json`;
  expect(statSync(spared).mode & 0o777).toBe(0o600);

  await p.lazy('system', 'store-restore', replaced, '--yes');
  for (const code of codes) {
    expect(await p.lazy('env', 'list', code)).toEqual([{ name: 'KEY', scope: 'task' }]);
    expect(textOf(variables)).toContain(`key of ${code}`);
  }
  expect(existsSync(spared)).toBe(false);
});

describe('a backup', () => {
  test("has what is still in the store's log, is private, and never overwrites", () => {
    const site = storeSite();
    const folder = temporaryFolder();
    const made = backUp(site, folder);

    expect(inspectStore(DRIVER, made.path)).toMatchObject({ ok: true, tasks: 1 });
    expect(statSync(made.path).mode & 0o777).toBe(0o600);
    expect(() => backUp(site, made.path)).toThrow(refusal('backup_exists'));
    expect(() => backUp(site, join(folder, 'no/file'))).toThrow(refusal('folder_not_found'));
  });

  test('is not made of a damaged store, and so displaces no sound one', () => {
    const site = storeSite();
    backUp(site, null);
    site.open.close();
    damage(site.store);

    expect(() => backUp(site, null)).toThrow(refusal('store_unreadable'));
    expect(listBackups(site.layout, site.store)).toHaveLength(1);
  });
});

describe('a restore', () => {
  /** A backup with one task, and a store whose second is only in its log. */
  function killedSite() {
    const site = storeSite();
    const { path } = backUp(site, null);
    addTask(site.open, 'second');
    const files = [site.store, `${site.store}-wal`].map((file) => [file, readFileSync(file)]);
    site.open.close();
    for (const [file, bytes] of files) writeFileSync(file, bytes);
    return { site, path };
  }

  test('that is cut short just before the swap leaves the old store whole', () => {
    const { site, path } = killedSite();
    const rename = vi.spyOn(fs, 'renameSync').mockImplementation((_from, to) => {
      throw new Error(`Cut short at ${to}`);
    });
    syncBuiltinESMExports();
    try {
      expect(() => restore(site, path)).toThrow(`Cut short at ${site.store}`);
    } finally {
      rename.mockRestore();
      syncBuiltinESMExports();
    }
    expect(inspectStore(DRIVER, site.store)).toMatchObject({ ok: true, tasks: 2 });
  });

  test('ends every sign-in and invitation, and names the members who are back', async () => {
    const p = project();
    const store = openStore();
    const member = 'ann' as MemberId;
    const ann = { email: 'ann@example.com', role: 'admin' } as const;
    store.members.insert({ ...ann, id: member, name: 'Ann', createdAt: 0, joinedAt: 0 });
    const signIn = { id: 'b', name: 'B', member, createdAt: 0, lastSeenAt: Date.now() };
    store.browsers.insert({ ...signIn, kind: 'client' }, 'secret');
    store.invitations.replace({ member, expiresAt: Date.now() + HOUR, invitedBy: null }, 'code');

    const said = await p.text('system', 'store-restore', store.path, '--yes');
    expect(said).toMatch(/admin +ann@example.com\nEvery sign-in and invitation has ended/);
    const restored = openStore(join(p.layout().folder, 'store.db'));
    expect(restored.members.list()).toMatchObject([ann]);
    expect([restored.browsers.list(), restored.invitations.of(member)]).toEqual([[], null]);
  });

  test("takes a backup of the first format, and reserves the old store's conversation numbers", () => {
    const site = storeSite();
    const oldest = inFormat(site.open, 1);
    const agent = { agent: 'a', harness: 'claude-code', model: null, effort: null };
    const setting = { ...agent, since: 0, session: null, host: null, commitBefore: null };
    site.open.conversations.numberAbove(4);
    site.open.conversations.open({ task: null, kind: 'imported', actor: PERSON, setting });
    site.open.close();
    writeFileSync(site.layout.variables, 'damaged');

    expect(restore(site, oldest).members).toEqual([]);
    expect(inspectStore(DRIVER, site.store)).toMatchObject({ ok: true, format: 1 });
    expect(lastBuilderFolder(site.layout)).toBe(5);
  });

  test('can be undone, with the commits that a killed daemon left in the log', () => {
    const { site, path } = killedSite();
    const { replaced } = restore(site, path);
    expect(inspectStore(DRIVER, site.store)).toMatchObject({ ok: true, tasks: 1 });
    expect(chooseBackup(site, null).path).toBe(path);
    restore(site, replaced!);
    expect(inspectStore(DRIVER, site.store)).toMatchObject({ ok: true, tasks: 2 });
  });

  test('passes over a damaged backup, and changes nothing for one that it cannot use', () => {
    const site = storeSite();
    expect(() => chooseBackup(site, null)).toThrow(refusal('no_backup'));
    const [sound, damaged] = [backUp(site, null).path, backUp(site, null).path];
    damage(damaged);
    expect(chooseBackup(site, null)).toMatchObject({ path: sound, skipped: [damaged] });

    site.open.close();
    const before = readFileSync(site.store);
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'empty'), '');
    writeFileSync(join(folder, 'text'), 'words '.repeat(1000));
    const others = ['empty', 'text', 'absent', '.'].map((name) => join(folder, name));
    for (const file of [damaged, site.store, ...others]) {
      expect(() => restore(site, file)).toThrow(refusal('backup_unusable'));
    }
    const newer = openStore(undefined, [...MIGRATIONS, 'CREATE TABLE later (id)']);
    expect(() => restore(site, newer.path)).toThrow(refusal('store_too_new'));
    const lock = takeInstanceLock(DRIVER, site.layout.lock)!;
    expect(() => restore(site, sound)).toThrow(refusal('daemon_running'));
    lock.release();
    expect(readFileSync(site.store).equals(before)).toBe(true);
  });
});

describe('automatic backups', () => {
  function scheduled(backUpNow: () => Promise<{ path: string }>) {
    const { open: store, layout } = storeSite();
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const log = logTo(() => undefined);
    const queue = new JobQueue(store.jobs, log);
    onTestFinished(beginBackingUp({ store, queue, layout, log, backUp: backUpNow }));
    return store;
  }

  test('follow changes, hours apart, and leave no timer in an idle daemon', async () => {
    const made = vi.fn(async () => ({ path: 'backup' }));
    const store = scheduled(made);
    await vi.advanceTimersByTimeAsync(HOUR);
    expect([made.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);

    addTask(store, 'second');
    await vi.advanceTimersByTimeAsync(2 * HOUR);
    expect(made).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(100 * HOUR);
    expect([made.mock.calls.length, vi.getTimerCount()]).toEqual([2, 0]);
  });

  test('that fail say so once, until one succeeds', async () => {
    const made = vi.fn().mockRejectedValue(new Refusal('disk_full', 'Full.', { next: 'Free.' }));
    const store = scheduled(made);
    await vi.advanceTimersByTimeAsync(9 * HOUR);
    expect(store.messages.list('unread', 99, 9)).toMatchObject([
      { problem: { code: 'disk_full' } },
    ]);

    made.mockResolvedValue({ path: 'backup' });
    await vi.advanceTimersByTimeAsync(4 * HOUR);
    expect(store.messages.unreadCount()).toBe(0);
  });

  test('are thinned to the latest three and the last of four earlier days', () => {
    let kept: Backup[] = [{ path: 'mine', kind: 'manual', at: '2000', bytes: 0 }];
    for (let hour = 0; hour < 30 * 24; hour += 4) {
      const at = new Date(Date.UTC(2030, 0, 1, hour)).toISOString();
      kept.unshift({ path: at.slice(8, 13), kind: 'automatic', at, bytes: 0 });
      const surplus = surplusBackups(kept);
      kept = kept.filter((backup) => !surplus.includes(backup));
    }
    expect(kept.map(({ path }) => path)).toEqual([
      ...['30T20', '30T16', '30T12'],
      ...['29T20', '28T20', '27T20', '26T20', 'mine'],
    ]);
  });

  test('are made in another process, which removes the surplus and half-written ones', async () => {
    const site = storeSite();
    mkdirSync(site.layout.backups);
    for (const name of ['1.db', '2.db', '3.db', '4.db.partial']) {
      writeFileSync(join(site.layout.backups, `automatic-${name}`), '');
    }
    const upkeep = { ...site, bundles: BUNDLES, root: temporaryFolder() };

    const { path, tasks } = await runUpkeep(upkeep, 'backUpAutomatically', {});
    expect(tasks).toBe(1);
    expect(listBackups(site.layout, site.store)).toMatchObject([{ path }, {}, {}]);
    expect(existsSync(join(site.layout.backups, 'automatic-4.db.partial'))).toBe(false);
  });
});

test('a client waits as long as the store is being worked on, and says why', async () => {
  const p = project();
  const layout = p.layout();
  const lock = takeInstanceLock(DRIVER, layout.lock)!;
  writeFileSync(layout.waitReason, 'Upgrading.');
  // The clock runs a hundred times as fast, so the client's patience is over in a moment.
  const began = performance.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (performance.now() - began) * 100);
  onTestFinished(() => clock.mockRestore());

  const reasons: string[] = [];
  const onWait = (reason: string) => {
    reasons.push(reason);
    lock.release();
  };
  const options = { bundles: BUNDLES, env: p.env, mayInterrupt: async () => false, onWait };
  const { client } = await connectToDaemon({ layout, root: p.root }, options);
  client.close();
  expect(reasons).toEqual(['Upgrading.']);
  expect(existsSync(layout.waitReason)).toBe(false);
});
