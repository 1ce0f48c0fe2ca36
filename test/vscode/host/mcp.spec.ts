import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { describe, it } from 'mocha';
import { commands, lm, type McpStdioServerDefinition } from 'vscode';
import {
  activated,
  anotherProject,
  eventually,
  extension,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { addFolder, removeFolder } from '../support/host/folders';

describe("VS Code's chat", () => {
  it("is offered a server that answers from the window's project", async () => {
    const { mcpServers } = await activated();
    await project.lazy('create', '--goal', 'Be listed', '--code', 'listed');
    const server = await until(() => mcpServers!.provideMcpServerDefinitions()[0]);

    assert.deepEqual(extension.packageJSON.contributes.mcpServerDefinitionProviders, [
      { id: 'lazy.mcp', label: 'lazy' },
    ]);
    assert.equal(server.label, 'lazy');
    assert.equal(server.command, process.execPath);
    assert.deepEqual(await listedBy(server), ['listed']);
  });

  it('starts the server, and has its tools', async () => {
    await activated();
    await until(async () => {
      await commands.executeCommand(
        'workbench.mcp.startServer',
        `${extension.id.toLowerCase()}/lazy`,
      );
      return lm.tools.some(({ name }) => name.endsWith('lazy_list'));
    });
  });

  it('gets a server for each project that is opened, and loses it with the folder', async () => {
    const servers = (await activated()).mcpServers!;
    const other = anotherProject('mcp-other');
    await other.lazy('create', '--goal', 'Be elsewhere', '--code', 'elsewhere');
    const announced: number[] = [];
    const listener = servers.onDidChangeMcpServerDefinitions(() =>
      announced.push(servers.provideMcpServerDefinitions().length),
    );
    onTestEnd(() => listener.dispose());

    await addFolder(other.root);
    await eventually(() => assert.deepEqual(announced, [2]));
    const added = servers.provideMcpServerDefinitions()[1]!;
    assert.equal(added.label, 'lazy (mcp-other)');
    assert.deepEqual(await listedBy(added), ['elsewhere']);

    await removeFolder(other.root);
    await eventually(() => assert.deepEqual(announced, [2, 1]));
  });
});

/** Starts the server as VS Code would, and gives the codes that its lazy_list answers with. */
async function listedBy({ command, args, env, cwd }: McpStdioServerDefinition) {
  const params = { name: 'lazy_list', arguments: {} };
  const stdout = await new Promise<string>((resolve, reject) => {
    const options = {
      cwd: cwd!.fsPath,
      env: { ...project.env, ...(env as Record<string, string>) },
    };
    execFile(command, args, options, (error, text) =>
      error ? reject(error) : resolve(text),
    ).stdin!.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
  });
  const { items } = JSON.parse(JSON.parse(stdout).result.content[0].text);
  return items.map(({ code }: { code: string }) => code);
}
