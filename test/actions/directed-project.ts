import { existsSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { type ProjectOptions, textOf } from '../support/project';

/** Runs the last `RUN` line of its prompt. Asked or reviewing, it first tries to make a task. */
const AGENT = `
tool() { lazy-agent call "lazy_$1" "$2" 2>&1 || true; }
case "$LAZY_TURN_KIND" in
  sync) echo resolved > a; commit Resolve ;;
  ask) echo "Because. $(tool create '{"goal": "Sneaked in"}')" ;;
  review) tool submit_review '{"verdict": "needs_work", "security": "Fine", "data_integrity": "Fine",
    "findings": [{"severity": "high", "file": "c", "body": "Off by one"}]}' ;;
  *) eval "$(printf '%s\\n' "$prompt" | sed -n 's/^RUN //p' | tail -n 1)" ;;
esac`;

/** Answers each request that the test leaves in its home, in order. */
const SERVES = `n=1; while :; do await_file "call-$n"; name=$(cat "$HOME/name-$n"); [ "$name" != end ] || break; tool "$name" "$(cat "$HOME/input-$n")" > "$HOME/out"; mv "$HOME/out" "$HOME/answer-$n"; n=$((n + 1)); done`;

export async function directedProject(options: ProjectOptions = {}) {
  const p = await drivenProject({ agent: AGENT, ...options });

  async function begin(code: string, script: string, parent?: string) {
    const prompt = `RUN ${script}`;
    await p.client.call('lazy/tasks/create', { code, goal: `Do ${code}`, prompt, parent });
    return p.call('turns/start', code);
  }

  return {
    ...p,
    begin,

    /** A resting task with one commit. */
    async did(code: string, script: string, parent?: string) {
      await begin(code, `${script}; commit ${code}`, parent);
      return p.rested(code);
    },

    /** Starts a turn that stays running, and makes the tool calls that the test asks for. */
    async director(code: string) {
      const task = await begin(code, SERVES);
      let calls = 0;
      function send(name: string, input: object) {
        calls += 1;
        writeFileSync(p.homeFile(task, `name-${calls}`), name);
        writeFileSync(p.homeFile(task, `input-${calls}`), JSON.stringify(input));
        p.release(task, `call-${calls}`);
        return p.homeFile(task, `answer-${calls}`);
      }
      async function says(name: string, input: object) {
        const answer = send(name, input);
        await expect.poll(() => existsSync(answer), { timeout: 120_000 }).toBe(true);
        return textOf(answer);
      }
      return {
        says,
        async call(name: string, input: object) {
          const text = await says(name, input);
          if (!text.startsWith('{')) throw new Error(`lazy_${name} was refused: ${text}`);
          return JSON.parse(text);
        },
        end() {
          send('end', {});
          return p.rested(code);
        },
      };
    },
  };
}
