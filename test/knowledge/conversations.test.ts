import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { METHODS } from '../../shared/protocol/methods';
import { keepSession } from '../support/claude-sessions';
import { transcript } from '../support/claude-transcript';
import { mcpClient } from '../support/mcp-client';
import { suiteProject } from '../support/suite-project';
import { terminal } from '../support/terminal';

describe('import-conversation', () => {
  const p = suiteProject();
  const keep = (session: string, texts: string[], cwd = p.root) =>
    keepSession(join(p.env.HOME, '.claude'), session, cwd, texts);
  const loose = (name: string, content: string | Buffer) => {
    writeFileSync(join(p.box.folder, name), content);
    return join(p.box.folder, name);
  };
  const textsOf = async (id: number) =>
    METHODS['lazy/conversations/get'].result
      .parse(await p.lazy('conversations', String(id)))
      .messages.map(({ text }) => text);

  test("takes all of the project's, and none of a folder with a like name", async () => {
    expect(await p.text('import-conversation')).toMatch(/kept no conversation/);
    keep('aaa-1', ['Why SQLite?', 'One file.']);
    keep('aaa-2', ['In a subfolder'], join(p.root, 'src'));
    keep('sibling', ['Another project'], `${p.root}-two`);
    keep('silent', []);

    const unasked = await p.run(['import-conversation']);
    expect([unasked.code, unasked.stderr]).toEqual([2, expect.stringContaining('--all')]);
    expect(await p.text('import-conversation', '--list')).toMatch(/aaa-1 .* Why SQLite\?/);
    expect(await p.lazy('conversations')).toEqual([]);

    expect(await p.text('import-conversation', '--all')).toMatch(/Imported 2 conversations\.\n$/);
    expect(await p.lazy('conversations')).toMatchObject([
      {
        ...{ kind: 'imported', title: 'Why SQLite?', folder: p.root, messageCount: 2 },
        ...{ at: '2025-03-14T09:00:00.000Z', isOpen: false, usage: { inputTokens: 10 } },
      },
      { title: 'In a subfolder' },
    ]);
  });

  test('a second time updates, and a cut copy takes nothing away', async () => {
    const texts = ['Plan it', 'Planned.', 'More', 'Done.'];
    keep('grows', texts.slice(0, 2));
    const [{ id, outcome }] = await p.lazy('import-conversation', 'grows');
    expect(outcome).toBe('added');
    expect(await p.lazy('import-conversation', 'gro')).toMatchObject([
      { id, outcome: 'unchanged' },
    ]);

    const file = keep('grows', texts);
    expect(await p.lazy('import-conversation', file)).toMatchObject([{ id, outcome: 'updated' }]);
    const copy = loose('copy.jsonl', transcript('grows', p.root, texts).slice(0, -30));
    expect(await p.lazy('import-conversation', copy)).toMatchObject([{ id, outcome: 'unchanged' }]);
    expect(await textsOf(id)).toEqual(texts);
    expect(await p.text('conversations', String(id))).toContain(`lazy builder --resume ${id}`);
  });

  test("looks where the client's CLAUDE_CONFIG_DIR says, and lets a person choose", async () => {
    const CLAUDE_CONFIG_DIR = join(p.box.folder, 'elsewhere');
    keepSession(CLAUDE_CONFIG_DIR, 'moved', p.root, ['Kept elsewhere']);
    const term = terminal(p, { CLAUDE_CONFIG_DIR });
    term.type('lazy import-conversation');
    await term.shows(/Which conversations[^]*Kept elsewhere/);
    term.type(' ');
    await term.shows(/Kept elsewhere \(imported, 1 message.*\nImported 1 conversation\./);
  });

  test('refuses what is no conversation, by name, and goes on with the rest', async () => {
    const pipe = join(p.box.folder, 'pipe.jsonl');
    execFileSync('mkfifo', [pipe]);
    const refused = {
      [pipe]: 'conversation_unreadable',
      [p.box.folder]: 'conversation_unreadable',
      'missing.jsonl': 'conversation_unreadable',
      [loose('noise.jsonl', Buffer.from([0, 255, 10, 123, 34, 200]))]: 'not_a_conversation',
      nowhere: 'session_not_found',
      aaa: 'ambiguous_session',
    };
    for (const [name, code] of Object.entries(refused)) {
      expect(await p.refusal('import-conversation', name), name).toMatchObject({ code });
    }
    keep('after-a-failure', ['Still imported']);
    const { message } = await p.refusal('import-conversation', 'nowhere', 'after-a-failure');
    expect(message).toMatch(/"nowhere"\.\nImported 1 conversation\./);
  });

  test('keeps the title and the end of a huge file, past lines that are broken or endless', async () => {
    const filler = Array.from({ length: 299 }, (_, at) => `${at} ${'word '.repeat(2000)}`);
    const rows = transcript('huge', p.root, ['The \x1b[31mopening', ...filler, 'The end']).split(
      '\n',
    );
    const file = loose('huge.jsonl', `${rows.slice(0, 200).join('\n')}\n{"type":"user"\nnull\n`);
    appendFileSync(file, `{"type":"user","x":"${'x'.repeat(20 * 2 ** 20)}"}\n`);
    appendFileSync(file, `${rows.slice(200).join('\n')}{"type":"assistant","mess`);

    const [imported] = await p.lazy('import-conversation', file);
    expect(imported).toMatchObject({ title: 'The opening', isCut: true });
    expect((await textsOf(imported.id)).slice(-2)).toEqual([filler.at(-1)?.trim(), 'The end']);
  });

  test('a removed one is gone for people and models, and its number is not used again', async () => {
    const file = keep('regretted', ['The password is numbat', 'Noted.']);
    const [{ id }] = await p.lazy('import-conversation', file);
    const number = String(id);
    expect(await p.lazy('search', 'numbat')).toHaveLength(1);
    expect((await p.run(['conversations', '--remove', '--yes'])).code).toBe(2);
    expect((await p.run(['conversations', number, '--remove'])).stderr).toContain('needs --yes');
    expect(await textsOf(id)).toHaveLength(2);

    expect(await p.lazy('conversations', number, '--remove', '--yes')).toEqual({ id });
    expect(await p.text('conversations')).not.toContain('numbat');
    expect(await p.lazy('search', 'numbat')).toEqual([]);
    expect(await p.refusal('conversations', number)).toMatchObject({
      code: 'conversation_not_found',
    });
    // What a removal that failed halfway leaves.
    const home = join(p.layout().builderFolder(id), 'home');
    mkdirSync(join(home, 'read-only'), { recursive: true });
    chmodSync(home, 0o500);
    expect(await p.lazy('conversations', number, '--remove', '--yes')).toEqual({ id });
    expect(existsSync(home)).toBe(false);
    const { refusal } = await mcpClient(p);
    expect(await refusal('lazy_conversation_read', { conversation_id: id })).toContain(
      `no conversation ${id}`,
    );
    expect(await p.lazy('import-conversation', file)).toMatchObject([
      { id: id + 1, outcome: 'added' },
    ]);
  });

  test('a model reads a conversation in pages, also within one long message', async () => {
    const texts = ['Short', `x${'😀'.repeat(25_000)}`, 'Last'];
    const [{ id }] = await p.lazy('import-conversation', keep('paged', texts));
    const { call, refusal } = await mcpClient(p);

    const ids: number[] = [];
    for (let cursor; cursor !== null;) {
      const page = await call('lazy_conversations', { limit: 2, cursor });
      ids.push(...page.conversations.map((each: { id: number }) => each.id));
      cursor = page.next;
    }
    expect(ids).toEqual((await p.lazy('conversations')).map((each: { id: number }) => each.id));

    const read = ['', '', ''];
    for (let cursor, at = 0; cursor !== null;) {
      const page = await call('lazy_conversation_read', { conversation_id: id, cursor });
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(17_000);
      for (const { position = at, text } of page.messages) {
        at = position;
        read[at] += text;
      }
      cursor = page.next;
    }
    expect(read).toEqual(texts);
    expect(await refusal('lazy_conversation_read', { conversation_id: 999 })).toMatch(/no conv/);
  });
});
