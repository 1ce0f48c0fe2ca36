import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { recordCall } from '../../team/record-call';
import { outcomeOf, type ToolKit } from './tool-kit';

type Tool = (input: { task_id?: unknown }, extra: unknown) => Promise<CallToolResult>;
type Register = (
  name: string,
  about: { annotations?: { readOnlyHint?: boolean } },
  tool: Tool,
) => unknown;

/**
 * Puts each call of a builder's writing tools into a team's audit log, since a builder acts for a
 * person. It covers the tools that are registered afterwards, so that a new one cannot be missed.
 */
export function auditTools({ server, services, turn, actor }: ToolKit): void {
  if (turn !== null || !services.team.isEnabled) return;
  const register = server.registerTool.bind(server) as unknown as Register;
  const audited: Register = (name, about, tool) => {
    if (about.annotations?.readOnlyHint === true) return register(name, about, tool);
    return register(name, about, async (input, extra) => {
      const result = await tool(input, extra);
      const outcome = outcomeOf(result);
      recordCall(services, () => ({ actor, action: name, task: input.task_id, outcome }));
      return result;
    });
  };
  server.registerTool = audited as unknown as typeof server.registerTool;
}
