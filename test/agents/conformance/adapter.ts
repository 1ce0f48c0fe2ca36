import type { IncomingHttpHeaders } from 'node:http';
import type { Requirement } from '../../support/requirements';
import type { scriptedServer, ScriptedStep } from '../../support/scripted-server';

/** What the conformance suite has to know of an agent. `Body` is a request in its model's API. */
export interface Adapter<Body> {
  title: string;
  requirement: Requirement;
  /** The `[agents.NAME]` table that sends it to the scripted server at `url`. */
  profile(url: string): Record<string, unknown>;
  /** The variable that supplies the credential which the profile names. */
  keyVariable: string;
  /** Where in its home it keeps its sessions. */
  sessionFolder: string;
  /** Whether it prints an answer piece by piece. */
  streamsAnswers: boolean;

  server(): ReturnType<typeof scriptedServer<Body>>;
  say(words: string): ScriptedStep<Body>;
  sayInTwo(first: string, go: Promise<unknown>, rest: string): ScriptedStep<Body>;
  fail(status: number, options?: { headers: Record<string, string> }): ScriptedStep<Body>;
  cut(): ScriptedStep<Body>;

  // Each is one call of the tool that the agent has for it. Paths are absolute.
  shell(command: string): ScriptedStep<Body>;
  read(path: string): ScriptedStep<Body>;
  write(path: string, content: string): ScriptedStep<Body>;
  edit(path: string, before: string, after: string): ScriptedStep<Body>;
  mcp(server: string, tool: string, input: object): ScriptedStep<Body>;

  /** The MCP tools that a request shows to the model, each as `SERVER/TOOL`. */
  mcpTools(body: Body): string[];
  /** What the request holds as the model's own earlier words and calls. Only a session has any. */
  ownPart(body: Body): unknown[];
  keyIn(headers: IncomingHttpHeaders): unknown;
}
