import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ASKS_ONCE } from '../support/asks-the-model';
import { CLI, project, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { say, scriptedModel } from '../support/scripted-model';
import { provideWorkbenchPrograms } from '../vscode/support/programs';

describeIf('vscode', "a supervisor on VS Code's Node", () => {
  test('relays an answer whose beginning and end come in one read', async () => {
    const { codeServer } = await provideWorkbenchPrograms();
    let answer = () => {};
    const model = await scriptedModel([(...call) => (answer = () => say('Whole')(...call))]);
    const script = shellAgent(`echo $PPID > "$HOME/parent"; ${ASKS_ONCE}`, { endpoint: model.url });
    const p = project({ config: { agents: { script } } });
    await promisify(execFile)(codeServer[0], [CLI, 'daemon', 'start'], { cwd: p.root, env: p.env });
    const task = await p.start('t');
    await expect.poll(() => model.requests).toHaveLength(1);

    const supervisor = Number(textOf(p.homeFile(task, 'parent')));
    expect(supervisor).toBeGreaterThan(1);
    process.kill(supervisor, 'SIGSTOP');
    try {
      answer();
      await expect.poll(async () => (await p.lazy('stats', 'audit')).items).toHaveLength(1);
    } finally {
      process.kill(supervisor, 'SIGCONT');
    }
    const { turns } = await p.settled('t');
    expect(turns[1]).toMatchObject({
      cause: null,
      content: expect.stringMatching(/Whole[^]*end_turn/),
    });
  });
});
