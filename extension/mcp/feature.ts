import { lm } from 'vscode';
import type { Feature } from '../app';
import { McpServers } from './mcp-servers';

export const mcpFeature: Feature = (app) => {
  // Editors that are built on VS Code may have left its chat out.
  if (!('registerMcpServerDefinitionProvider' in lm)) return [];
  const servers = (app.mcpServers = new McpServers(
    app.projects,
    app.context.asAbsolutePath('dist'),
  ));
  return [servers, lm.registerMcpServerDefinitionProvider('lazy.mcp', servers)];
};
