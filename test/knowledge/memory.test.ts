import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';

/** Its first summary is too long, and so is its second on the model `wordy`. */
const SUMMARY = `case $LAZY_MODEL$prompt in
  broken*) echo 'No such model.' >&2; exit 1 ;;
  silent*) ;;
  wordy*) seq 5000 ;;
  *'Your first attempt'*)
    lazy-agent call lazy_memory_save '{"name": "planted", "body": "Planted."}' > /dev/null 2>&1 || true
    lazy-agent call lazy_memory_recall '{"name": "tabs"}' | grep -o 'Always with tabs'
    echo "$LAZY_TURN_KIND of $(echo "$prompt" | grep -c '^- [a-z-]*: ') memories" ;;
  *) seq 5000 ;;
esac`;

const AGENT = `if [ -z "$LAZY_TASK" ]; then ${SUMMARY}; exit; fi
for tool in recall save compact; do
  lazy-agent call lazy_memory_$tool '{"name": "tabs", "body": "Planted."}' > "$HOME/$tool-$turn" 2>&1 || true
done
case $LAZY_TURN_KIND in
  review) lazy-agent call lazy_submit_review '{"verdict": "clean", "security": "None.", "data_integrity": "None."}' ;;
  work|sync) echo "turn $turn" > c; commit "Write c" ;;
esac
echo Done.`;

describe('memory', () => {
  const p = suiteProject({ agent: AGENT });

  test('its index is in every kind of turn once there is one, and is not stored as a prompt', async () => {
    const task = await p.work('t');
    expect(p.prompt(task, 1)).not.toMatch(/memory/i);
    expect((await p.refusal('memory', 'compact')).code).toBe('no_memories');

    await p.lazy('memory', 'save', 'tabs', '-d', 'How to indent', '-m', 'Always with tabs.');
    await p.lazy('unblock', 't', '-m', 'Again.');
    await p.settled('t');
    await p.lazy('ask', 't', '-m', 'Why?');
    await p.lazy('review', 't');
    p.commit({ c: 'upstream\n' });
    await p.lazy('sync', 't');
    const { turns } = await p.settled('t');

    expect(turns.filter(({ role }) => role === 'agent').map(({ kind }) => kind)).toEqual([
      ...['work', 'work', 'ask', 'review', 'sync'],
    ]);
    for (const run of [2, 3, 4, 5]) {
      expect(p.prompt(task, run).split('- tabs: How to indent')).toHaveLength(2);
      expect(p.prompt(task, run)).not.toContain('Always with tabs.');
      expect(JSON.parse(textOf(p.homeFile(task, `recall-${run}`))).body).toBe('Always with tabs.');
      expect(textOf(p.homeFile(task, `save-${run}`))).toContain('not found');
      expect(textOf(p.homeFile(task, `compact-${run}`))).toContain('not found');
    }
    expect(JSON.stringify(turns)).not.toContain('How to indent');
  });

  test('saving over a memory or removing it keeps every text, which can be restored', async () => {
    await p.run(['memory', 'save', 'Release Steps'], { input: 'Tag first.\nThen push.' });
    writeFiles(p.box.folder, { 'steps.md': 'Push \u001b[2Jfirst.' });
    const file = join(p.box.folder, 'steps.md');
    expect(await p.text('memory', 'save', 'release-steps', '--file', file)).toBe(
      'Saved release-steps: Push first.\n',
    );
    await p.lazy('memory', 'save', 'release-steps', '-d', 'How to release');
    await p.lazy('memory', 'save', 'release-steps', '-m', 'Just push.');
    await p.lazy('memory', 'save', 'release-steps', '-m', 'Just push.');
    expect(await p.text('memory')).toMatch(/release-steps .* How to release\n/);
    expect(await p.text('memory', 'show', 'release-steps')).toMatch(/\n\nJust push\.\n$/);

    await p.lazy('memory', 'remove', 'release-steps');
    expect(await p.text('memory', 'index')).not.toContain('release-steps');
    expect(await p.lazy('memory', 'list', '--removed')).toMatchObject([{ name: 'release-steps' }]);
    expect((await p.refusal('memory', 'show', 'release-steps')).remedy.command).toBe(
      'lazy memory restore release-steps',
    );
    const history = await p.lazy('memory', 'show', 'release-steps', '--history');
    expect(history).toHaveLength(4);
    expect(await p.text('memory', 'show', 'release-steps', '--history')).not.toContain('\u001b');

    expect((await p.lazy('memory', 'restore', 'release-steps')).body).toBe('Just push.');
    await p.lazy('memory', 'restore', 'release-steps', String(history[3].version));
    expect((await p.lazy('memory', 'show', 'release-steps')).body).toBe('Tag first.\nThen push.');
    expect(await p.lazy('memory', 'list', '--removed')).toEqual([]);
  });

  test('bad input is refused with its cause, and piped words are kept', async () => {
    const { stdout } = await p.run(['memory', 'save', 'a/b', '--json'], { input: 'Precious.' });
    const { code, remedy } = JSON.parse(stdout).error;
    expect(code).toBe('invalid_memory_name');
    expect(textOf(/Your text is in (.*)\.$/.exec(remedy.next)![1])).toBe('Precious.');
    expect((await p.run(['memory', 'save', 'empty'])).code).toBe(2);

    const client = await p.connect();
    const { version } = await client.call('lazy/memory/save', { name: 'one', body: 'One.' });
    await client.call('lazy/memory/save', { name: 'two', body: 'Two.' });
    const refusals = [
      ['save', { name: 'x', body: 'X.', description: 'x'.repeat(201) }, 'description_too_long'],
      ['save', { name: 'ONE', body: 'Other.', isNew: true }, 'memory_exists'],
      ['remove', { name: 'nobody' }, 'memory_not_found'],
      ['restore', { name: 'one' }, 'memory_not_removed'],
      ['restore', { name: 'two', version }, 'version_not_found'],
    ] as const;
    for (const [verb, params, code] of refusals) {
      await expect(client.request(`lazy/memory/${verb}`, params)).rejects.toMatchObject({ code });
    }
  });

  test('a builder saves, reads in pages and summarises, and a person can undo that', async () => {
    const builder = await mcpClient(p);
    const body = 'Long. '.repeat(8000);
    await builder.call('lazy_memory_save', { name: 'long', body });
    expect(await p.lazy('memory', 'show', 'long')).toMatchObject({ actor: 'builder' });
    const full = await p.lazy('memory', 'index');

    const change = await builder.call('lazy_memory_compact', { summary: 'Ask for the list.' });
    expect(change.before).toBe(full.characters);
    expect(await p.lazy('memory', 'index')).toMatchObject({
      text: expect.stringMatching(/> Ask for the list\.\n$/),
      characters: change.after,
    });
    expect((await builder.call('lazy_memory_recall')).items).toContainEqual(
      expect.objectContaining({ name: 'long' }),
    );
    const hits = await (await p.connect()).call('lazy/search/query', { query: 'in:memories Long' });
    expect(hits.items).toMatchObject([{ memory: 'long' }]);
    const parts: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await builder.call('lazy_memory_recall', { name: 'long', cursor });
      parts.push(page.body);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    expect(parts).toHaveLength(4);
    expect(parts.join('')).toBe(body);

    await p.lazy('memory', 'compact', '--undo');
    expect(await p.lazy('memory', 'index')).toEqual(full);
    expect(await p.text('memory', 'compact')).toContain(`went from ${full.characters} to `);
    await p.run(['memory', 'compact', '--summary-file', '-'], { input: 'Mine.' });
    expect(await p.text('memory', 'index')).toMatch(/> Mine\.\n$/);
  });

  test('an agent writes the summary, and a failure of its leaves the index as it was', async () => {
    const before = await p.lazy('memory', 'index');
    const refusal = (model: string) => p.refusal('memory', 'compact', '--model', model);
    expect((await refusal('wordy')).code).toBe('summary_too_long');
    expect((await refusal('silent')).code).toBe('empty_summary');
    expect(await refusal('broken')).toMatchObject({
      message: expect.stringContaining('No such model.'),
      remedy: { next: 'Try again, or choose another agent.' },
    });
    expect(await p.lazy('memory', 'index')).toEqual(before);

    const memories = await p.lazy('memory', 'list');
    const text = `Always with tabs\nask of ${memories.length} memories`;
    expect((await p.lazy('memory', 'compact', '--summarize')).summary.text).toBe(text);
    expect((await p.lazy('memory', 'index')).text).toContain(text.replace(/^/gm, '> '));
    expect(await p.lazy('memory', 'list')).toEqual(memories);
  });
});
