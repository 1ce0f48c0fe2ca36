import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeForge } from '../support/forges/describe-forge';
import { suiteForgeProject } from '../support/forges/forge-project';
import { TEST_FORGES } from '../support/forges/start';

/** It makes two mistakes, and puts each right only when its prompt points that one out. */
const AGENT = `file="$LAZY_TASK.txt"
[ -e "$file" ] || printf 'Hello\\nwrold\\n' > "$file"
case "$prompt" in
  *"lacks its last line"*) echo Goodbye >> "$file";;
  *"This word is misspelt"*) printf 'Hello\\nworld\\n' > "$file";;
esac
commit "Turn $turn"; echo Done.`;

const FINISHED = 'Hello\nworld\nGoodbye';
const SLOWLY = { interval: 750, timeout: 120_000 };

for (const kind of TEST_FORGES) {
  describeForge(kind, `the whole loop on ${kind}`, () => {
    const p = suiteForgeProject(kind, {
      agent: AGENT,
      config: { remote: { poll_interval: 1 }, daemon: { auto_react_ci: true } },
    });
    const requestOf = async (code: string) =>
      (await p.origin.requests()).find(({ branch }) => branch === `lazy/${code}`)!;

    /** Nothing here tells lazy to look: the daemon has to notice by itself. */
    async function pushedAfter(code: string, head: string) {
      await expect.poll(async () => (await requestOf(code)).head, SLOWLY).not.toBe(head);
      return (await requestOf(code)).head;
    }

    /** Submit, a line comment and its fix, a failed check and its fix, and a check that passes. */
    async function reviewed(code: string) {
      const file = `${code}.txt`;
      const task = await p.work(code);
      const { url } = await p.lazy('submit', code, '--yes');
      const request = await requestOf(code);
      const { number } = request;
      expect(request).toMatchObject({ url, state: 'open', base: 'main', head: task.head });

      const body = 'This word is misspelt.';
      await p.origin.comment(number, { by: 'colleague', body, file, line: 2 });
      const spelt = await pushedAfter(code, task.head);
      expect(p.git('show', `${spelt}:${file}`)).toBe('Hello\nworld');
      expect(p.prompt(task, 2)).toContain(`On ${file}, line 2 (new side)`);

      const log = `Error: ${file} lacks its last line`;
      await p.origin.setCheck(spelt, { name: 'test', state: 'failed', log });
      const head = await pushedAfter(code, spelt);
      expect(p.prompt(task, 3)).not.toContain(`new:\n\n> ${body}`);

      await p.origin.setCheck(head, { name: 'test', state: 'passed' });
      await expect
        .poll(() => p.lazy('status', code), SLOWLY)
        .toMatchObject({
          status: 'submitted',
          pullRequest: { head, problem: null, ci: { head, state: 'passed' } },
        });
      expect((await p.text('threads', code)).split(body)).toHaveLength(2);
      return { id: task.id as string, number, head, before: p.git('rev-parse', 'main') };
    }

    async function expectLanded(code: string, { head, before }: { head: string; before: string }) {
      await expect.poll(() => p.git('rev-parse', 'main'), SLOWLY).not.toBe(before);
      await expect.poll(async () => (await p.lazy('status', code)).status, SLOWLY).toBe('complete');
      const task = await p.lazy('show', code);
      expect(task).toMatchObject({ turnCount: 3, pullRequest: { state: 'merged' } });
      expect(await requestOf(code)).toMatchObject({ state: 'merged', head, writtenByOwner: 0 });

      expect(p.git('ls-remote', p.origin.colleagueUrl, 'refs/heads/main')).toContain(task.landed);
      expect(p.git('rev-list', `${before}..main`)).toBe(task.landed);
      expect(readFileSync(join(p.root, `${code}.txt`), 'utf8').trim()).toBe(FINISHED);
      expect(p.git('status', '--porcelain')).toBe('');
    }

    test('ends in a merge on the forge', async () => {
      const request = await reviewed('theirs');
      await p.origin.merge(request.number);
      await expectLanded('theirs', request);
    }, 300_000);

    test("ends in an accept, once the forge's rules are met", async () => {
      await p.origin.protect('main', { approvals: 1, checks: ['test'] });
      const request = await reviewed('ours');
      expect((await p.refusal('accept', 'ours')).code).toBe('merge_held');
      expect(await p.lazy('status', 'ours')).toMatchObject({
        status: 'submitted',
        pullRequest: { hold: { kind: 'reviews' } },
      });

      await p.origin.approve(request.number);
      expect((await p.lazy('accept', 'ours')).status).toBe('complete');
      await expectLanded('ours', request);
      expect(p.git('log', '-1', '--format=%B')).toContain(`Lazy-Task: ${request.id}`);
    }, 300_000);

    test('leaves the token in no file of the project', async () => {
      const { folder } = p.layout();
      await p.lazy('daemon', 'stop');
      const files = [p.root, folder]
        .flatMap((top) => readdirSync(top, { recursive: true, withFileTypes: true }))
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
      expect(files).toContainEqual(expect.stringMatching(/\.log$/));
      expect(files.filter((file) => readFileSync(file).includes(p.origin.token))).toEqual([]);
    });
  });
}
