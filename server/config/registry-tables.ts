import { z } from 'zod';
import { registryVariable } from '../../shared/link';
import { optional, required, setting, tables } from './declare-setting';
import type { KeyPath } from './key-path';
import * as types from './value-types';

const name = types.valueType(
  'text',
  'a name of up to 40 letters, digits, hyphens and underscores, such as "corp"',
  types.text.schema.regex(/^[A-Za-z0-9][\w-]{0,39}$/),
);

const url = types.valueType(
  'text',
  types.endpointUrl.allowed,
  types.endpointUrl.schema.transform((address) => new URL(address).href.replace(/\/*$/, '/')),
);

const credential = types.valueType(
  'text',
  'a name stored with `lazy auth set`, and never the token itself',
  types.credentialName.schema,
);

const scopes = types.valueType(
  'list',
  'a list of scopes, such as ["@acme"]',
  z.array(types.text.schema.regex(/^@[\w.~-]+$/)),
);

const indexPath = types.valueType(
  'text',
  'a path under the registry\'s url, such as "simple", or "/" for the url itself',
  types.text.schema
    .regex(/^[\w.~+/-]+$/)
    .refine((path) => !path.split('/').includes('..'))
    .transform((path) => `${path}/`.replace(/\/+/g, '/').replace(/^\.?\//, '')),
);

const registry = z.object({
  name: required(name, 'What messages call it. LAZY_REGISTRY_NAME has its address on loopback.'),
  url: required(url, 'Its address. The token goes only to what is under it.'),
  credential: optional(
    credential,
    'The stored credential: a token, or user:password. Unset, none is sent.',
  ),
  npm_scopes: setting(scopes, [], 'The npm scopes that it serves.'),
  npm_default: setting(
    types.flag,
    false,
    'Whether it serves all other npm packages. Unset, false.',
  ),
  pip_index: optional(indexPath, 'The path of its simple index, which pip and uv then use.'),
});

export const registryTables = tables(
  'registries',
  registry,
  'Private package registries that tasks read while the daemon adds the token.',
);

export type RegistryConfig = z.output<typeof registry>;

/** What two registries both claim. */
export function registryFaults(registries: RegistryConfig[]): { path: KeyPath; message: string }[] {
  const seen = new Set<string>();
  return registries.flatMap((each, index) =>
    claimsOf(each).flatMap(([key, claim]) => {
      const isRepeat = seen.has(claim);
      seen.add(claim);
      const message = `registries.${key} gives ${claim} a second time. Only one registry can have it.`;
      return isRepeat ? [{ path: ['registries', index, key], message }] : [];
    }),
  );
}

function claimsOf(each: RegistryConfig): [keyof RegistryConfig, string][] {
  const claims: [keyof RegistryConfig, string][] = [
    ['name', `the variable ${registryVariable(each.name)}`],
    ['url', `the address ${each.url}`],
  ];
  for (const scope of each.npm_scopes) claims.push(['npm_scopes', `the scope ${scope}`]);
  if (each.npm_default) claims.push(['npm_default', "npm's default"]);
  if (each.pip_index !== undefined) claims.push(['pip_index', "pip's index"]);
  return claims;
}
