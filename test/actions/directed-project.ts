import { expect } from 'vitest';
import { callMcp } from '../../server/supervisor/mcp-call';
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

/** On the host runner the test can reach a turn's tools itself, which spares a process for each call. */
const LENDS_ITS_TOOLS = 'echo "$LAZY_MCP_URL $LAZY_MCP_TOKEN" > "$HOME/tools"; await_file end';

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
      const task = await begin(code, LENDS_ITS_TOOLS);
      const lent = () => textOf(p.homeFile(task, 'tools'));
      await expect.poll(lent, { timeout: 120_000 }).toMatch(/\n$/);
      const [url, token] = lent().trim().split(' ');
      const env = { LAZY_MCP_URL: url, LAZY_MCP_TOKEN: token };
      /** The words of a tool's result or refusal. */
      const says = (name: string, input: object): Promise<string> =>
        callMcp('tools/call', { name: `lazy_${name}`, arguments: input }, env).then(
          ({ content }) => content.map((part) => part.text).join('\n'),
          (error) => error.message,
        );
      return {
        says,
        async call(name: string, input: object) {
          const words = await says(name, input);
          if (!words.startsWith('{')) throw new Error(`lazy_${name} was refused: ${words}`);
          return JSON.parse(words);
        },
        end() {
          p.release(task, 'end');
          return p.rested(code);
        },
      };
    },
  };
}
