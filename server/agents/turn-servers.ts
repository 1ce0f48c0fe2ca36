import { READING_KINDS } from '../../shared/turn';
import type { Launch } from './harness';
import { LAZY_MCP_SERVER, type McpServer } from './mcp-server';

export function lazyServer({ environment, token }: Launch): McpServer {
  const headers = { Authorization: `Bearer ${token}` };
  return { name: LAZY_MCP_SERVER, kind: 'http', url: environment.urls.mcp, headers };
}

/** Nothing says which of their tools write, so a reading turn gets none. */
export function profileServers({ kind, profile }: Launch): readonly McpServer[] {
  return READING_KINDS.includes(kind) ? [] : profile.mcpServers;
}
