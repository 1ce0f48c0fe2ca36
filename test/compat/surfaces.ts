// First, because in a bundle the MCP SDK would otherwise use zod before it is initialised.
import { z } from 'zod';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { Argument, Command, Option } from 'commander';
import { denialTools } from '../../server/api/mcp/denial-tools';
import { serverFor } from '../../server/api/mcp/serve';
import { type ToolCaller, toolKit } from '../../server/api/mcp/tool-kit';
import type { Services } from '../../server/api/services';
import { buildProgram } from '../../server/cli/program';
import { entrySettings, knownSettings } from '../../server/config/known-keys';
import { configSchema, defaultConfig } from '../../server/config/schema';
import type { Store } from '../../server/store/store';
import { clearanceOf, envelope, problem } from '../../shared/protocol/method';
import { METHODS } from '../../shared/protocol/methods';
import { isCleared, ROLES } from '../../shared/team';
import type { Entry, Schema, Surface } from './breaking-changes';
import { WORKED } from './every-record';

export interface Product {
  bundles: string;
  /** It holds what `writeEveryRecord` writes. */
  store: Store;
}

/** What other programs rely on, read from the declarations that the product itself runs on. */
export const SURFACES = {
  protocol: protocolSurface,
  cli: ({ bundles }) => commandSurface(buildProgram(bundles, 'text'), ['lazy']),
  mcp: toolSurface,
  config: configSurface,
} satisfies Record<string, (product: Product) => Surface | Promise<Surface>>;

function inputOf(schema: z.ZodType) {
  return z.toJSONSchema(schema, { io: 'input' }) as Schema;
}

function protocolSurface(): Surface {
  const methods = Object.entries(METHODS).map(([name, method]) => {
    const roles = ROLES.filter((role) => isCleared(role, clearanceOf(method)));
    const entry: Entry = {
      promises: [
        `is a ${method.effect}`,
        ...method.callers.map((caller) => `serves the caller ${caller}`),
        ...roles.map((role) => `serves the role ${role}`),
      ],
      takes: inputOf(method.params),
      gives: z.toJSONSchema(method.result) as Schema,
    };
    return [name, entry];
  });
  return {
    'any method': { takes: inputOf(envelope), gives: z.toJSONSchema(problem) },
    ...Object.fromEntries(methods),
  };
}

function configSurface(): Surface {
  const settings = knownSettings().flatMap((setting) => [setting, ...entrySettings(setting.path)]);
  // A choice is read as text first, so its schema does not show the values.
  const choicesIn = (table: string) =>
    settings
      .filter(({ path, allowed }) => path[0] === table && allowed.includes('one of'))
      .flatMap(({ path, allowed }) =>
        (allowed.match(/"[^"]+"/g) ?? []).map((value) => `takes ${value} for ${path.join('.')}`),
      );
  const tables = Object.entries(inputOf(configSchema).properties!);
  return Object.fromEntries(
    tables.map(([name, takes]) => [name, { promises: choicesIn(name), takes }]),
  );
}

/** A command line is described as an object, with a field for each flag and argument. */
function commandSurface(command: Command, words: string[]): Surface {
  const inputs = [
    ...command.registeredArguments.map((argument, index) => ({
      name: `argument ${index + 1}`,
      schema: valueOf(argument),
      isRequired: argument.required,
    })),
    ...command.options.flatMap((option) =>
      [option.long, option.short]
        .filter((name) => name !== undefined)
        .map((name) => ({ name, schema: flagValueOf(option), isRequired: option.mandatory })),
    ),
  ];
  // Commander has no getter for it.
  const byDefault = (command as { _defaultCommandName?: string | null })._defaultCommandName;
  const entry: Entry = {
    promises: [
      ...command.aliases().map((alias) => `has the alias ${alias}`),
      ...(byDefault ? [`runs ${byDefault} by default`] : []),
      ...command.options
        .filter(({ short, long }) => short && long)
        .map(({ short, long }) => `reads ${short} as ${long}`),
    ],
    takes: {
      type: 'object',
      properties: Object.fromEntries(inputs.map(({ name, schema }) => [name, schema])),
      required: inputs.filter(({ isRequired }) => isRequired).map(({ name }) => name),
    },
  };
  return Object.assign(
    { [words.join(' ')]: entry },
    ...command.commands.map((child) => commandSurface(child, [...words, child.name()])),
  );
}

function valueOf({ argChoices, variadic, defaultValue }: Argument | Option): Schema {
  const one = { type: 'string', ...(argChoices && { enum: argChoices }) };
  return {
    ...(variadic ? { anyOf: [one, { type: 'array', items: one }] } : one),
    ...(defaultValue !== undefined && { default: defaultValue }),
  };
}

function flagValueOf(option: Option): Schema {
  if (option.required) return valueOf(option);
  return option.optional ? { anyOf: [{ type: 'boolean' }, valueOf(option)] } : { type: 'boolean' };
}

/** Tools are only listed here, so the services need no more than registering them reads. */
async function toolSurface({ store }: Product): Promise<Surface> {
  const services = {
    store,
    site: { version: '' },
    team: { isEnabled: false },
    configFile: { read: () => ({ config: defaultConfig() }) },
  } as unknown as Services;
  const { signal } = new AbortController();
  const surface: Surface = {};
  for (const kind of ['builder', 'work', 'ask', 'review']) {
    const caller = (
      kind === 'builder'
        ? { kind, session: kind, signal, payer: null }
        : { kind: 'agent', turn: { task: WORKED, number: 1, kind, signal }, payer: null }
    ) as ToolCaller;
    for (const { name, inputSchema } of await toolsOf(services, caller)) {
      surface[`${name} (${kind})`] = { takes: inputSchema as Schema };
    }
  }
  return surface;
}

async function toolsOf(services: Services, caller: ToolCaller) {
  const server = serverFor(services, caller);
  if (caller.kind === 'agent') denialTools(toolKit(server, services, caller));
  const client = new Client({ name: 'snapshot', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}
