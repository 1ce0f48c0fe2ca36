import { z } from 'zod';
import { optional, required, setting, tables } from './declare-setting';
import * as types from './value-types';

const name = types.valueType(
  'text',
  'a name of up to 63 letters, digits, dots, hyphens and underscores, such as "db"',
  types.text.schema.regex(/^[A-Za-z0-9][\w.-]{0,62}$/),
);

const port = types.valueType('number', 'a port from 1 to 65535', types.port.schema.min(1));

const probe = types.valueType(
  'text',
  'a shell command in quotes, or a list of the program and its arguments',
  z.union([types.shellCommand.schema, types.commandWords.schema]),
);

const sidecar = z.object({
  name: required(name, 'What messages call it.'),
  image: required(types.word, 'Its image, which is pulled if it is missing.'),
  env: setting(types.variables, {}, "Variables for the sidecar's process."),
  command: optional(types.commandWords, "A list of words in place of the image's own command."),
  port: optional(
    port,
    'The port that it listens on. Without ready, it is ready once this accepts.',
  ),
  ready: optional(probe, 'A command that succeeds in the sidecar once it is ready.'),
  ready_timeout: setting(types.seconds, 120, 'Seconds that it may take to be ready. Unset, 120.'),
});

export const sidecarTables = tables(
  'sidecars',
  sidecar,
  'Containers that start with each task and each accept check, and answer on its loopback.',
);

export type SidecarConfig = z.output<typeof sidecar>;
