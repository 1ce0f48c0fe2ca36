import { renameSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { type project, shellAgent, textOf } from '../support/project';

type Project = ReturnType<typeof project>;

/** `puppet` does what the test tells it. `worker` finishes each turn once the test releases it. */
export const AGENTS = {
  puppet: shellAgent(
    'while :; do await_file order; mv "$HOME/order" "$HOME/doing"; . "$HOME/doing"; done',
  ),
  worker: shellAgent(`await_file go; echo "$turn" >> "$LAZY_TASK"; commit Work; rm "$HOME/go"
    use_tool lazy_final '{"note": "All done"}'; echo "Reply $turn"`),
};

/** Starts a task whose agent the test drives, one tool call at a time. */
export async function puppet(p: Project, code: string, ...flags: string[]) {
  const task = await p.start(code, '--agent', 'puppet', ...flags);
  const client = await p.connect();
  const get = (name = code) => client.call('lazy/tasks/get', { task: name });
  let calls = 0;

  function order(script: string) {
    writeFileSync(p.homeFile(task, 'draft'), script);
    renameSync(p.homeFile(task, 'draft'), p.homeFile(task, 'order'));
  }

  /** The tool's result, or the text of its refusal. */
  async function call(tool: string, input: object = {}) {
    const answer = p.homeFile(task, `answer-${++calls}`);
    order(`lazy-agent call lazy_${tool} '${JSON.stringify(input)}' > "$HOME/out" 2>&1 || true
      mv "$HOME/out" "${answer}"`);
    await expect.poll(() => textOf(answer)).not.toBe('');
    const text = textOf(answer);
    return text.startsWith('{') ? JSON.parse(text) : text;
  }

  return {
    task,
    get,
    call,
    order,
    endTurn: () => order('echo Ended; exit 0'),
    until: (name: string, state: object) => expect.poll(() => get(name)).toMatchObject(state),

    async startSubtask(name: string) {
      await call('create', { goal: `Do ${name}`, code: name, agent: 'worker' });
      return call('start', { task_id: name });
    },

    /** Lets a worker finish the turn that it is in, or about to be in. */
    async finish(name: string) {
      p.release(await get(name), 'go');
    },
  };
}
