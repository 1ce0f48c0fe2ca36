import { existsSync, readFileSync, renameSync } from 'node:fs';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { vi } from 'vitest';
import { writeFiles } from './sandbox';

const RELAY = `
const fs = require("fs");
const { HOME, LAZY_MCP_URL, LAZY_MCP_TOKEN } = process.env;
const headers = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
  authorization: "Bearer " + LAZY_MCP_TOKEN,
};
(async () => {
  for (let n = 0; ; n++) {
    while (!fs.existsSync(HOME + "/request-" + n)) await new Promise((go) => setTimeout(go, 10));
    const body = fs.readFileSync(HOME + "/request-" + n);
    const response = await fetch(LAZY_MCP_URL, { method: "POST", headers, body });
    fs.writeFileSync(HOME + "/draft", await response.text());
    fs.renameSync(HOME + "/draft", HOME + "/answer-" + n);
  }
})();`;

/** A shell command for a scripted agent. It makes the MCP requests of `puppet`, and never ends. */
export const BE_PUPPET = `exec node -e '${RELAY}'`;

/** Calls tools from inside a turn that runs `BE_PUPPET`, one at a time, through files in its home. */
export function puppet(home: string) {
  let count = 0;
  async function request(method: string, params: object) {
    const [asked, answered] = [`${home}/request-${count}`, `${home}/answer-${count}`];
    count += 1;
    writeFiles('/', {
      [`${asked}.draft`]: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    renameSync(`${asked}.draft`, asked);
    await vi.waitUntil(() => existsSync(answered), { interval: 10, timeout: 120_000 });
    const { result, error } = JSON.parse(readFileSync(answered, 'utf8'));
    if (error) throw new Error(error.message);
    return result;
  }

  return {
    tools: async (): Promise<Tool[]> => (await request('tools/list', {})).tools,
    async attempt(name: string, input: object) {
      const { isError = false, content } = await request('tools/call', { name, arguments: input });
      return { isError: isError as boolean, text: content[0].text as string };
    },
  };
}
