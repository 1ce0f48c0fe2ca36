import { expect } from 'vitest';
import { ASKS_ONCE } from '../support/asks-the-model';
import { project, shellAgent } from '../support/project';
import type { Config } from '../support/project-driver';
import { always, say, scriptedModel, type Step } from '../support/scripted-model';

/** `ask` puts one request through the proxy, and fails as an agent would if the answer is an error. */
const ASK = `ask() { ${ASKS_ONCE} > /dev/null; }\n`;

/** What a budget counts of one scripted answer: all but its cache reads. */
export const ANSWER_TOKENS = 124;

export function withHeaders(headers: Record<string, string>): Step {
  return (response, request) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    say('Fine')(response, request);
  };
}

export async function modelProject(script: string, config: Config = {}) {
  const model = await scriptedModel([always(say('Fine'))]);
  const agent = (credential: string) =>
    shellAgent(ASK + script, { endpoint: model.url, credential });
  const agents = { script: agent('anthropic'), twin: agent('anthropic'), other: agent('openai') };
  const env = { ANTHROPIC_API_KEY: 'made-up-key', OPENAI_API_KEY: 'another-made-up-key' };
  return { model, p: project({ config: { agents, ...config }, env }) };
}

export async function untilWaiting(p, task: string, waiting: object | null) {
  const client = await p.connect();
  await expect.poll(() => client.call('lazy/tasks/get', { task })).toMatchObject({ waiting });
  return p.lazy('show', task);
}

export const outcomes = (task) =>
  task.turns
    .filter(({ role, kind }) => role === 'agent' && kind !== 'nudge')
    .map(({ outcome }) => outcome);
