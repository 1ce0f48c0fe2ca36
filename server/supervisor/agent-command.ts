import { text } from 'node:stream/consumers';
import { messageOf } from '../../shared/refusal';
import { bridgeMcp } from './mcp-bridge';
import { callMcp } from './mcp-call';

const USAGE = `Usage:
  lazy-agent call TOOL [JSON]   Call one of lazy's tools. With -, the JSON comes from stdin.
  lazy-agent tools              List the tools and their arguments.
  lazy-agent tools TOOL         Print one tool's description and its input's JSON Schema.
  lazy-agent mcp                Serve the tools as an MCP server on stdin and stdout.
  lazy-agent --help

Example:
  lazy-agent call lazy_commit '{"message": "Add x"}'

Exits with 0 on success, 1 on a refusal or a failure, and 2 on bad usage.
`;

class UsageError extends Error {}

interface ToolResult {
  content?: { text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

interface ToolList {
  tools: {
    name: string;
    description?: string;
    inputSchema: { properties?: object; required?: string[] };
  }[];
}

/** `lazy-agent`, with which a program that has no MCP client uses lazy's tools. */
export async function runAgentCommand(command: string, args: string[]): Promise<number> {
  if (command === 'help' || [command, ...args].some((arg) => arg === '--help' || arg === '-h')) {
    process.stdout.write(USAGE);
    return 0;
  }
  process.stdout.on('error', () => {
    // A reader such as `head` has seen enough, and the call has been made all the same.
  });
  try {
    if (command === 'call') return await call(args);
    if (command === 'tools') return await listTools(args);
    if (command === 'mcp') return await bridgeMcp().then(() => 0);
    throw new UsageError(command === '' ? 'Name a command.' : `There is no command "${command}".`);
  } catch (error) {
    process.stderr.write(`lazy-agent: ${messageOf(error)}\n`);
    if (!(error instanceof UsageError)) return 1;
    process.stderr.write(`\n${USAGE}`);
    return 2;
  }
}

async function call([name, json = '{}', ...extra]: string[]): Promise<number> {
  if (name === undefined) throw new UsageError('Name the tool to call.');
  if (extra.length > 0) throw new UsageError('Give the arguments as one quoted JSON object.');
  const input = parseArguments(json === '-' ? await text(process.stdin) : json);
  const result = (await callMcp('tools/call', { name, arguments: input })) as ToolResult;

  const texts = (result.content ?? []).flatMap((part) => part.text ?? []);
  if (texts.length === 0 && result.structuredContent !== undefined) {
    texts.push(JSON.stringify(result.structuredContent));
  }
  const output = result.isError ? process.stderr : process.stdout;
  for (const part of texts) output.write(part.endsWith('\n') ? part : `${part}\n`);
  return result.isError ? 1 : 0;
}

async function listTools([wanted, ...extra]: string[]): Promise<number> {
  if (extra.length > 0) throw new UsageError('Name one tool, or none.');
  const { tools: offered } = (await callMcp('tools/list', {})) as ToolList;
  const tools = offered.filter(({ name }) => wanted === undefined || name === wanted);
  if (wanted !== undefined && tools.length === 0) {
    throw new Error(`This turn has no tool "${wanted}". "lazy-agent tools" lists those it has.`);
  }
  for (const { name, description, inputSchema } of tools) {
    const parameters = Object.keys(inputSchema.properties ?? {}).map((key) =>
      inputSchema.required?.includes(key) ? key : `${key}?`,
    );
    process.stdout.write(`${name}(${parameters.join(', ')})\n`);
    if (description) process.stdout.write(`${description.replace(/^/gm, '  ')}\n`);
    if (wanted !== undefined) process.stdout.write(`\n${JSON.stringify(inputSchema, null, 2)}\n`);
  }
  return 0;
}

function parseArguments(json: string): object {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new UsageError(`The arguments are not valid JSON: ${messageOf(error)}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new UsageError('The arguments must be a JSON object.');
  }
  return value;
}
