import { z } from 'zod';
import { optional, required, setting, tables } from './declare-setting';
import * as types from './value-types';

const source = types.valueType(
  'text',
  'a path in quotes, which may start with {repo}, {worktree} or ~/',
  types.text.schema.regex(/^(?:(?:\{repo\}|\{worktree\}|~)(?:\/[^{}]*)?|[^{}~$][^{}]*)$/),
);

const target = types.valueType(
  'text',
  'a path in quotes that starts with /, {worktree}/, {repo}/ or ~/',
  types.text.schema.regex(/^(?=.)(?:\{repo\}|\{worktree\}|~)?(?:\/[^{}\p{Cc}]*)?$/u),
);

const volumeName = types.valueType(
  'text',
  'a name of two or more letters, digits, dots, hyphens and underscores, such as "app-modules"',
  types.text.schema.regex(/^[A-Za-z0-9][\w.-]{1,254}$/),
);

const mount = z.object({
  type: setting(types.choice(['bind', 'volume']), 'bind', 'What is mounted. Unset, "bind".'),
  source: optional(source, "A bind's folder or file on your machine."),
  name: optional(volumeName, "A volume's name. Unset, the volume ends with the container."),
  target: required(target, 'Where the container has it.'),
  readonly: setting(types.flag, false, 'Whether the container may only read it. Unset, false.'),
});

export const mountTables = tables(
  'mounts',
  mount,
  'Folders, files and volumes that the container of each task, reader and accept check gets.',
);

export type MountConfig = z.output<typeof mount>;
