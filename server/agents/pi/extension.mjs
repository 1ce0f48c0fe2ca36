// Runs inside Pi, as the one extension that it loads beside its own MCP client.
import { existsSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const NO_TOOLS = "Pi could not use lazy's tools: their MCP server did not connect.";

export default function lazy(pi) {
  // Pi is told not to trust the repository, which would drop its skills too.
  pi.on('resources_discover', ({ cwd }) => ({
    skillPaths: ['.agents/skills', '.claude/skills']
      .map((folder) => join(cwd, folder))
      .filter((folder) => existsSync(folder)),
  }));

  // Pi would wait ten seconds and then go on without the tools, unable to commit.
  pi.on('input', async (_event, { hasUI, ui }) => {
    const hasTools = () => pi.getActiveTools().some((name) => name.startsWith('mcp__lazy__'));
    const deadline = Date.now() + Number(process.env.MCP_TIMEOUT);
    while (!hasTools() && Date.now() < deadline) await sleep(20);
    if (hasTools()) return;
    if (hasUI) return ui.notify(NO_TOOLS, 'error');
    writeSync(2, `${NO_TOOLS}\n`);
    process.exit(1);
  });
}
