import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { problemOf, Refusal } from '../../../shared/refusal';
import type { LiveTurn } from '../../turns/live-turns';
import type { Services } from '../services';

/** The turn's token has fixed the one task that a tool may write to. Reads span the project. */
export interface ToolKit {
  server: McpServer;
  services: Services;
  turn: LiveTurn;
  /** Turns a use case's result, or its refusal, into a tool's. */
  answer: (work: () => object | Promise<object>) => Promise<CallToolResult>;
}

/** Registers those of its tools that this kind of turn may use. */
export type RegisterTools = (kit: ToolKit) => void;

export function toolKit(server: McpServer, services: Services, turn: LiveTurn): ToolKit {
  const answer: ToolKit['answer'] = async (work) => {
    try {
      return { content: [{ type: 'text', text: JSON.stringify(await work()) }] };
    } catch (error) {
      if (!(error instanceof Refusal)) services.log.error('An MCP tool failed', error);
      const { message, remedy } = problemOf(error);
      const text = [message, ...(remedy.files ?? []), remedy.next].join('\n');
      return { isError: true, content: [{ type: 'text', text }] };
    } finally {
      turn.touch();
    }
  };
  return { server, services, turn, answer };
}
