import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';
import { terminal } from '../support/terminal';

const AGENT = `cat "$LAZY_SYSTEM_PROMPT_FILE" >> "$HOME/prompt-$turn"
try() { lazy-agent call lazy_journal "$2" > "$HOME/$1" 2>&1 || true; }
case $LAZY_TASK-$LAZY_TURN_KIND in
  scribe-work)
    try own '{"message": "Mine."}'
    try child '{"task_id": "child", "message": "For the child."}'
    try other '{"task_id": "other", "message": "Not mine."}'
    try read '{"task_id": "other"}' ;;
  scribe-ask) try asked '{"message": "In an ask."}'; try asked-read '{}' ;;
  *-review) lazy-agent call lazy_submit_review '{"verdict": "clean", "security": "None.", "data_integrity": "None."}' ;;
  *-work) echo "turn $turn" >> "$LAZY_TASK"; commit Write ;;
esac
echo Done.`;

describe('the journal', () => {
  const p = suiteProject({ agent: AGENT });
  const bodies = async (task: string) => (await p.lazy('journal', task)).map(({ body }) => body);

  test('starts no turn and enters no prompt, of its task or of those made from it', async () => {
    const write = (task: string) => p.lazy('journal', task, '-m', 'Private zebra.');
    await p.lazy('create', '--code', 't', '--goal', 'Private matters');
    await write('t');
    await p.lazy('start', 't');
    const task = await p.settled('t');
    await write('t');
    expect(await p.lazy('show', 't')).toMatchObject({ status: 'blocked', turnCount: 1 });

    await p.lazy('unblock', 't', '-m', 'Again.');
    await p.settled('t');
    // The command harness keeps no session, so this is the history being retold.
    expect(p.prompt(task, 2)).toContain('### Turn 1');
    expect(p.prompt(task, 2)).toContain('It has 2 entries');
    await p.lazy('ask', 't', '-m', 'Why?');
    await p.lazy('review', 't');
    await p.lazy('clone', 't', '--code', 'cloned', '--start');
    // An ended task's home is removed, so these are read first.
    const prompts = [1, 2, 3, 4].map((run) => p.prompt(task, run));
    prompts.push(p.prompt(await p.settled('cloned'), 1));
    await write('cloned');
    await p.lazy('redo', 'cloned', '--code', 'redone', '--start', '--yes');
    await p.lazy('accept', 't', '--yes');
    await write('t');
    await p.lazy('rework', 't', '--code', 'reworked', '--prompt', 'Better.', '--start');

    prompts.push(p.prompt(await p.settled('redone'), 1), p.prompt(await p.settled('reworked'), 1));
    expect(prompts.join()).not.toContain('zebra');
    expect(prompts.at(-1)).not.toContain('journal');
    expect(await bodies('t')).toHaveLength(3);
    expect(await bodies('redone')).toEqual([]);
  });

  test('takes its text from a flag, stdin or an editor, and prints it inertly', async () => {
    await p.lazy('create', '--code', 'notes', '--goal', 'Keep notes');
    expect(await p.text('journal', 'notes')).toContain('is empty');
    await p.lazy('journal', 'notes', '--message', 'A \u001b[2Jflag.');
    await p.run(['journal', 'notes', '--add'], { input: 'A pipe.' });
    writeFiles(p.box.folder, { editor: 'printf "An editor." > "$1"' });
    const term = terminal(p);
    term.type(`EDITOR="sh ${join(p.box.folder, 'editor')}" lazy journal notes --add`);
    await term.shows(/Added to the journal of notes/);
    expect(await p.text('journal', 'notes')).toMatch(/A flag\.[^]*A pipe\.[^]*An editor\./);

    expect((await p.refusal('journal', 'notes', '-m', ' ')).message).toContain('blank');
    expect((await p.run(['journal', 'notes', '--add'])).code).toBe(2);
    const { stderr } = await p.run(['journal', 'nobody', '--add'], { input: 'Precious.' });
    expect(textOf(/Your text is in (\S*\.md)/.exec(stderr)![1])).toBe('Precious.');
  });

  test("an agent reads any, and writes only its own and its subtasks', and not in an ask", async () => {
    await p.lazy('create', '--code', 'other', '--goal', 'Stay apart');
    await p.lazy('journal', 'other', '-m', 'For anyone who looks.');
    await p.lazy('create', '--code', 'scribe', '--goal', 'Write');
    await p.lazy('create', '--code', 'child', '--goal', 'Follow', '--parent', 'scribe');
    await p.lazy('start', 'scribe');
    const task = await p.settled('scribe');
    const { events } = await (await p.connect()).call('lazy/timeline/since', { task: 'scribe' });
    expect(events).toContainEqual(expect.objectContaining({ kind: 'journal', summary: 'Mine.' }));
    await p.lazy('ask', 'scribe', '-m', 'Well?');

    const answer = (name: string) => textOf(p.homeFile(task, name));
    expect(await p.lazy('journal', 'scribe')).toMatchObject([{ body: 'Mine.', actor: 'agent' }]);
    expect(await bodies('child')).toEqual(['For the child.']);
    expect(await bodies('other')).toEqual(['For anyone who looks.']);
    expect(answer('other')).toContain('other is not your task');
    expect(answer('read')).toContain('For anyone who looks.');
    expect(answer('asked')).toContain('not add to one');
    expect(answer('asked-read')).toContain('Mine.');
  });

  test('a builder reads a long one whole, in bounded pages', async () => {
    await p.lazy('create', '--code', 'long', '--goal', 'Say much');
    const builder = await mcpClient(p);
    const messages = ['First.', 'a'.repeat(45_000), 'b'.repeat(20_001), 'Next.', 'Last.'];
    for (const message of messages)
      await builder.call('lazy_journal', { task_id: 'long', message });
    const read: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await builder.call('lazy_journal', { task_id: 'long', cursor });
      expect(JSON.stringify(page).length).toBeLessThan(17_000);
      // Only the first part of an entry has its id.
      for (const { id, body = '' } of page.items) read.push((id ? '' : read.pop()) + body);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    expect(read).toEqual(messages);
  });
});
