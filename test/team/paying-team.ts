import { expect } from 'vitest';
import { ASKS_ONCE } from '../support/asks-the-model';
import { forgeProject } from '../support/forges/forge-project';
import type { TestForge } from '../support/forges/test-forge';
import { project, shellAgent } from '../support/project';
import type { Config } from '../support/project-driver';
import { always, say, scriptedModel } from '../support/scripted-model';
import { addMember, enableTeam, type TestMember } from '../support/team';

export const PROJECT_KEY = 'made-up-key-of-the-project';
export const keyOf = (name: string) => `made-up-key-of-${name}`;

/** Each request names its task and kind of turn in place of a model. */
const ASK = ASKS_ONCE.replace(
  'model: "m"',
  'model: process.env.LAZY_TASK + " " + process.env.LAZY_TURN_KIND',
);

function submits(verdict: string) {
  const findings = verdict === 'clean' ? [] : [{ severity: 'high', file: 'flaw', body: 'A flaw.' }];
  const review = { verdict, findings, security: 'Fine', data_integrity: 'Fine' };
  return `tool submit_review '${JSON.stringify(review)}'`;
}

/**
 * Asks the model once in each turn. Working, it then mends a file named `flaw`, which is what it
 * finds in a review, or else runs the `RUN` line of its task's prompt.
 */
const AGENT = `
ask() { ${ASK} > /dev/null; }
tool() { lazy-agent call "lazy_$1" "$2"; }
ask
case "$LAZY_TURN_KIND" in
  sync) echo resolved > a; commit Resolve ;;
  ask) echo Because. ;;
  nudge) commit Rest; tool final '{}' ;;
  review) if [ -e flaw ]; then ${submits('needs_work')}; else ${submits('clean')}; fi ;;
  *) [ ! -e flaw ] || { rm flaw; commit Mend; tool final '{}'; exit; }
     eval "$(printf '%s\\n' "$prompt" | sed -n 's/^RUN //p' | tail -n 1)" ;;
esac`;

export const WORKS = 'echo "$turn" >> "$LAZY_TASK"; commit Work';

/** Ada, an admin, and Bo have connected a key each, and the project has one too. */
export async function payingTeam(config: Config = {}, forge?: TestForge) {
  const model = await scriptedModel([always(say('Fine'))]);
  const route = { endpoint: model.url, credential: 'anthropic' };
  const agents = {
    script: shellAgent(AGENT, route),
    nudged: shellAgent(AGENT, { ...route, env: { TAKES_NUDGES: '1' } }),
    free: shellAgent('echo Done.'),
  };
  const options = { config: { agents, ...config }, env: { ANTHROPIC_API_KEY: PROJECT_KEY } };
  const onForge = forge && (await forgeProject(forge, options));
  const p = onForge ?? project(options);
  const ada = await enableTeam(p, 'Ada');
  const bo = await addMember(p, 'member', 'Bo');
  for (const { call, name } of [ada, bo]) {
    await call('lazy/auth/set', { name: 'anthropic', secret: keyOf(name) });
  }
  let server = await p.connect();
  let seen = 0;
  const get = (task: string) => server.call('lazy/tasks/get', { task });
  const create = (who: Pick<TestMember, 'call'>, code: string, script: string, more = {}) =>
    who.call('lazy/tasks/create', { code, goal: `Do ${code}`, prompt: `RUN ${script}`, ...more });

  return {
    ...{ p, origin: onForge?.origin, model, ada, bo, get, create },

    async begin(who: Pick<TestMember, 'call'>, code: string, script = WORKS, more = {}) {
      await create(who, code, script);
      return who.call('lazy/turns/start', { task: code, ...more });
    },

    async rested(task: string) {
      // Turns take seconds here, and each look runs git.
      await expect.poll(async () => (await get(task)).status, { interval: 250 }).toBe('blocked');
      return get(task);
    },

    /** The requests since the last call, as "TASK KIND: whose key". */
    spent() {
      const fresh = model.requests.slice(seen);
      seen += fresh.length;
      return fresh.map(({ body, headers }) => {
        return `${body.model}: ${String(headers['x-api-key']).replace(keyOf(''), '')}`;
      });
    },

    async restart() {
      await p.killDaemon();
      server = await p.connect();
    },
  };
}
