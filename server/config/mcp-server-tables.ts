import { z } from 'zod';
import { LAZY_MCP_SERVER } from '../agents/mcp-server';
import * as types from './value-types';

/** A tool's name is `mcp__SERVER__TOOL`, so two underscores would let one server pass for another. */
const name = z
  .string()
  .regex(/^(?!.*__)[A-Za-z0-9](?:[\w-]{0,38}[A-Za-z0-9])?$/)
  .refine((written) => written.toLowerCase() !== LAZY_MCP_SERVER);

const url = types.text.schema.refine(
  (address) => /^https?:\/\/\S+$/i.test(address) && URL.canParse(address),
);

const server = z
  .object({
    command: types.commandWords.schema.optional(),
    env: types.variables.schema.optional(),
    url: url.optional(),
    headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^\P{Cc}*$/u)).optional(),
  })
  .refine(({ command, env, url, headers }) =>
    command === undefined
      ? url !== undefined && env === undefined
      : url === undefined && headers === undefined,
  );

const SERVER =
  'a server with either command, a list of words, and perhaps a table env, or url, an http:// or https:// address, and perhaps a table headers';

export const mcpServerTables = {
  ...types.valueType('table', `a table in which each entry is ${SERVER}`, z.record(name, server)),
  entries: {
    name: `up to 40 letters, digits, hyphens and single underscores, and not "${LAZY_MCP_SERVER}", which is lazy's own server; in env it is a variable's name, and in headers a header's`,
    form: 'text',
    forms: { command: 'words' },
    allowed: `part of ${SERVER}`,
  },
} satisfies types.ValueType<z.ZodType>;
