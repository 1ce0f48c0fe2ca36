import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeForge } from '../support/forges/describe-forge';
import { startForge, TEST_FORGES } from '../support/forges/start';
import type { TestForge } from '../support/forges/test-forge';
import { drivenRepository, LINES, settledMerge } from './drivers/driven-repository';

const PAGE_SIZES = { github: 100, gitlab: 100, gitea: 50 };

for (const kind of TEST_FORGES) {
  describeForge(kind, `the ${kind} driver`, () => {
    let server: TestForge;
    beforeAll(async () => void (server = await startForge(kind)), 600_000);
    afterAll(() => server?.stop());

    it('describes a repository, and says which branches are protected', async () => {
      const { forge, remote } = await drivenRepository(server);
      expect(forge).toMatchObject({ kind, repository: remote.path });
      expect(await forge.describe()).toEqual({
        isPublic: false,
        defaultBranch: 'main',
        user: remote.login('owner'),
        canPush: true,
      });
      expect(await forge.isProtected('main')).toBe(false);
      expect(await forge.isProtected('not/there')).not.toBe(true);
      await remote.protect('main');
      expect(await forge.isProtected('main')).toBe(true);
    });

    it('fails by name for what is not there and for a revoked token', async () => {
      const { forge, remote, connect } = await drivenRepository(server);
      await expect(forge.getRequest(99)).rejects.toMatchObject({ code: 'forge_not_found' });
      const elsewhere = await connect({ repository: `${remote.path}-gone` });
      await expect(elsewhere.describe()).rejects.toMatchObject({ code: 'forge_not_found' });
      const unpushed = { branch: 'unpushed', base: 'main', title: 'No', body: '', isDraft: false };
      await expect(forge.openRequest(unpushed)).rejects.toMatchObject({
        code: expect.stringMatching(/^forge_(refused|not_found)$/),
      });

      await forge.describe();
      const token = await remote.revokeToken();
      await expect(forge.describe()).rejects.toMatchObject({ code: 'forge_token_rejected' });
      expect(await (await connect({ token })).describe()).toMatchObject({ canPush: true });
    });

    it('opens one request for a branch, finds it, and follows its head', async () => {
      const { forge, remote, local, git, open, push, fetch } = await drivenRepository(server);
      const branch = 'lazy/größe+1#2';
      expect(await forge.findRequest(branch)).toBeNull();

      const request = await open({ branch, body: 'Naïve\n\n<!-- kept -->' });
      const [seen] = await remote.requests();
      expect(request).toEqual({
        number: seen.number,
        url: seen.url,
        state: 'open',
        isDraft: false,
        title: 'Fix it',
        body: 'Naïve\n\n<!-- kept -->',
        branch,
        isFromFork: false,
        headRef: expect.stringMatching(/^refs\//),
        head: local.git('rev-parse', 'HEAD'),
        base: 'main',
        mergeCommit: null,
        mergedBy: null,
      });
      expect(await forge.findRequest(branch)).toEqual(request);
      expect(await forge.findRequest('lazy/größe')).toBeNull();
      expect(await forge.isProtected(branch)).toBe(false);
      expect(await forge.openRequest({ ...request, title: 'Again' })).toEqual(request);
      expect(await remote.requests()).toHaveLength(1);

      const head = await push(branch, { b: 'b\n' });
      expect(await forge.getRequest(request.number)).toMatchObject({ head });
      await expect.poll(() => fetch(request.headRef)).toBe(head);
      await git('push', '--force', remote.colleagueUrl, `${request.head}:refs/heads/${branch}`);
      expect(await forge.getRequest(request.number)).toEqual(request);
    });

    it('changes only what it is given: the body, the base or the state', async () => {
      const { forge, remote, open, push } = await drivenRepository(server);
      await push('parent', { p: 'p\n' });
      const request = await open({ base: 'parent' });
      const { number } = request;

      const edited = { ...request, body: 'Edited.' };
      expect(await forge.updateRequest(number, { body: 'Edited.' })).toEqual(edited);
      const moved = { ...edited, base: 'main' };
      expect(await forge.updateRequest(number, { base: 'main' })).toEqual(moved);
      const closed = { ...moved, state: 'closed' };
      expect(await forge.updateRequest(number, { state: 'closed' })).toEqual(closed);
      expect(await forge.updateRequest(number, { state: 'closed' })).toEqual(closed);
      expect(await forge.findRequest(request.branch)).toBeNull();
      expect(await forge.updateRequest(number, { state: 'open' })).toEqual(moved);

      await remote.editBody(number, 'Theirs.');
      await remote.close(number);
      expect(await forge.getRequest(number)).toEqual({ ...closed, body: 'Theirs.' });
      await remote.reopen(number);
      expect(await remote.requests()).toMatchObject([{ state: 'open', writtenByOwner: 0 }]);
      expect(await forge.comments(number)).toEqual([]);
    });

    it('squashes at the given head and no other, once', async () => {
      const { forge, remote, local, open, push, fetch } = await drivenRepository(server);
      const request = await open();
      const head = await push(request.branch, { b: 'b\n' });
      const base = await push('main', { c: 'c\n' });
      expect(await settledMerge(forge, request)).toEqual({ kind: 'head_moved', head });
      expect(await fetch('main')).toBe(base);

      const message = { subject: 'Fix the second line', body: 'It was wrong.\n\nLazy-Task: fix' };
      const outcome = await settledMerge(forge, { ...request, head }, message);
      const mergeCommit = await fetch('main');
      expect(outcome).toEqual({
        kind: 'merged',
        request: {
          ...request,
          state: 'merged',
          head,
          mergeCommit,
          mergedBy: remote.login('owner'),
        },
      });
      expect(local.git('log', '-1', '--format=%P%n%B', mergeCommit)).toBe(
        `${base}\n${message.subject}\n\n${message.body}`,
      );
      expect(local.git('ls-tree', '--name-only', mergeCommit)).toBe('a\nb\nc');

      expect(await settledMerge(forge, { ...request, head }, message)).toEqual(outcome);
      expect(await fetch('main')).toBe(mergeCommit);
    });

    it.each(['squash', 'merge', 'rebase'] as const)(
      "reports someone else's %s with the head that was merged, whatever becomes of the branch",
      async (method) => {
        const { forge, remote, git, open, push, fetch } = await drivenRepository(server);
        const request = await open();
        await remote.merge(request.number, method);
        const merged = {
          ...request,
          state: 'merged',
          mergeCommit: await fetch('main'),
          mergedBy: remote.login('colleague'),
        };
        await push(request.branch, { late: 'late\n' });
        expect(await forge.getRequest(request.number)).toEqual(merged);
        await git('push', remote.colleagueUrl, `:${request.branch}`);
        expect(await forge.getRequest(request.number)).toEqual(merged);
        expect(await fetch(request.headRef)).toBe(request.head);
      },
    );

    it('retargets a stacked request once its parent has merged, and then merges it', async () => {
      const { forge, local, open, fetch } = await drivenRepository(server);
      const parent = await open();
      local.git('branch', 'child', parent.branch);
      const child = await open({ branch: 'child', base: parent.branch }, { b: 'b\n' });
      await settledMerge(forge, parent);
      expect(await forge.getRequest(child.number)).toEqual(child);
      await forge.updateRequest(child.number, { base: 'main' });
      expect(await settledMerge(forge, child)).toMatchObject({ request: { base: 'main' } });
      expect(local.git('rev-list', '--count', await fetch('main'))).toBe('3');

      // Closing a task can cross with a merge on the forge.
      const closed = await forge.updateRequest(parent.number, { state: 'closed' });
      expect(closed).toMatchObject({ state: 'merged' });
    });

    it('is held by required reviews and checks until they are there', async () => {
      const { forge, remote, open } = await drivenRepository(server);
      const request = await open();
      await remote.protect('main', { approvals: 1, checks: ['test'] });
      await remote.setCheck(request.head, { name: 'test', state: 'passed' });
      expect(await settledMerge(forge, request)).toEqual(heldBy('reviews'));
      await remote.approve(request.number);
      for (const state of ['pending', 'failed'] as const) {
        await remote.setCheck(request.head, { name: 'test', state });
        expect(await settledMerge(forge, request)).toEqual(heldBy('checks'));
      }
      await remote.setCheck(request.head, { name: 'test', state: 'passed' });
      expect(await settledMerge(forge, request)).toMatchObject({ kind: 'merged' });
    });

    it('does not merge a draft, a conflict or a closed request', async () => {
      const { forge, remote, open, push, fetch } = await drivenRepository(server);
      const conflicting = await open();
      const draft = await open({ branch: 'draft', isDraft: true }, { d: 'd\n' });
      const base = await push('main', { a: LINES.replace('two', 'deux') });
      expect(draft).toMatchObject({ isDraft: true, title: expect.stringContaining('Fix it') });
      expect(await settledMerge(forge, draft)).toEqual(heldBy('draft'));
      expect(await settledMerge(forge, conflicting)).toEqual(heldBy('conflict'));
      await remote.close(conflicting.number);
      expect(await settledMerge(forge, conflicting)).toEqual(heldBy('rule'));
      expect(await fetch('main')).toBe(base);
    });

    it('gives comments with their authors, and a line comment with the head that it was made at', async () => {
      const { forge, remote, open, push } = await drivenRepository(server, { isPublic: true });
      const { number, branch } = await open();
      const head = await push(branch, { b: 'b\n' });
      await remote.comment(number, { by: 'stranger', body: 'Why?' });
      await remote.comment(number, { by: 'colleague', body: 'Loud.', file: 'a', line: 2 });
      await remote.comment(number, { by: 'owner', body: 'Fine.', file: 'a', line: 2, side: 'old' });
      await remote.comment(number, { by: 'bot', body: 'Coverage fell.' });
      await remote.approve(number);

      const comments = await forge.comments(number);
      const by = (person: Parameters<typeof remote.login>[0]) => ({
        author: { login: remote.login(person), isBot: person === 'bot' },
        url: expect.stringMatching(/^http/),
        verdict: null,
      });
      const place = { file: 'a', line: 2, commit: head };
      expect(comments).toMatchObject([
        { ...by('stranger'), body: 'Why?', place: null },
        { ...by('colleague'), body: 'Loud.', place: { ...place, side: 'new' } },
        { ...by('owner'), body: 'Fine.', place: { ...place, side: 'old' } },
        { ...by('bot'), body: 'Coverage fell.', place: null },
      ]);
      expect(new Set(comments.map(({ id }) => id)).size).toBe(4);
      expect(new Set(comments.map(({ thread }) => thread)).size).toBe(4);
      expect(new Date(comments[0].createdAt).getFullYear()).toBeGreaterThan(2020);

      expect(await forge.describe()).toMatchObject({ isPublic: true });
      const mayWrite = await Promise.all(comments.map(({ author }) => forge.canWrite(author)));
      expect(mayWrite).toEqual([false, true, true, false]);

      const later = await push(branch, { a: `zero\n${LINES.replace('two', 'Two')}` });
      await remote.comment(number, { by: 'colleague', body: 'Better.', file: 'a', line: 3 });
      expect(await forge.comments(number)).toMatchObject([
        ...comments,
        { body: 'Better.', place: { file: 'a', side: 'new', line: 3, commit: later } },
      ]);
    });

    it('gives the latest run of each check, and its log', async () => {
      const { forge, remote, open, push } = await drivenRepository(server);
      const { head, branch } = await open();
      const checks = async (commit: string) =>
        (await forge.checks(commit)).sort((a, b) => a.name.localeCompare(b.name));
      expect(await checks(head)).toEqual([]);

      await remote.setCheck(head, { name: 'lint', state: 'pending' });
      await remote.setCheck(head, { name: 'test', state: 'failed', log: 'expected 1, got 2' });
      const first = await checks(head);
      expect(first).toMatchObject([
        { name: 'lint', state: 'pending' },
        { name: 'test', state: 'failed', url: expect.stringMatching(/^http/) },
      ]);
      expect(await forge.checkLog(first[1])).toContain('expected 1, got 2');

      await remote.setCheck(head, { name: 'lint', state: 'passed' });
      await remote.setCheck(head, { name: 'test', state: 'failed', log: 'expected 1, got 3' });
      const second = await checks(head);
      expect(second).toMatchObject([{ state: 'passed' }, { state: 'failed' }]);
      expect(await forge.checkLog(second[1])).toContain('expected 1, got 3');

      const next = await push(branch, { b: 'b\n' });
      expect(await checks(next)).toEqual([]);
      await remote.setCheck(next, { name: 'lint', state: 'passed' });
      await remote.setCheck(next, { name: 'test', state: 'failed' });
      const ids = [first, second, await checks(next)].map(([, test]) => test.id);
      expect(new Set(ids).size).toBe(3);
    });

    it('reads lists past their first page, also when a full page was the last before', async () => {
      const { forge, remote, open } = await drivenRepository(server);
      const { number, head } = await open();
      const names = Array.from({ length: PAGE_SIZES[kind] + 1 }, (_, index) => `item ${index}`);
      for (const name of names) {
        if (name === names.at(-1)) {
          expect(await forge.comments(number)).toHaveLength(PAGE_SIZES[kind]);
          expect(await forge.checks(head)).toHaveLength(PAGE_SIZES[kind]);
        }
        await remote.comment(number, { by: 'colleague', body: name });
        await remote.setCheck(head, { name, state: 'passed' });
      }
      expect((await forge.comments(number)).map(({ body }) => body)).toEqual(names);
      expect((await forge.checks(head)).map(({ name }) => name).sort()).toEqual(names.toSorted());
    });
  });
}

function heldBy(kind: string) {
  return { kind: 'held', hold: { kind, reason: expect.stringMatching(/\w/) } };
}
