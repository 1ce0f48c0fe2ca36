/** One of a profile's own MCP servers. The agent starts or dials it, from where it runs. */
export type McpServer = { name: string } & (
  | { kind: 'stdio'; command: readonly string[]; env: Record<string, string> }
  | { kind: 'http'; url: string; headers: Record<string, string> }
);

/** The name under which an agent knows lazy's own server. */
export const LAZY_MCP_SERVER = 'lazy';
