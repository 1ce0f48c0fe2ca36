import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../test-engine/cache';
import { announce, runInstaller } from '../../test-engine/programs';

/** Of `@octokit/openapi`, which is too large to be a dependency. */
const VERSION = '24.0.0';
const EDITIONS = ['api.github.com', 'ghes-3.19'] as const;
export type Edition = (typeof EDITIONS)[number];

export interface Schema {
  $ref?: string;
  type?: string;
  format?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
}

export interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  schema: Schema;
  'x-multi-segment'?: boolean;
}

export interface Payload {
  $ref?: string;
  required?: boolean;
  content?: Record<string, { schema: Schema }>;
}

export interface Operation {
  operationId: string;
  parameters?: Parameter[];
  requestBody?: Payload;
  responses: Record<string, Payload>;
}

export interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: Record<string, Record<string, unknown>>;
}

/** GitHub's own OpenAPI description, fetched once into the tests' cache. */
export async function loadDescription(edition: Edition) {
  const folder = await cached(`github-openapi-${VERSION}`, fetchDescriptions);
  return JSON.parse(readFileSync(join(folder, `${edition}.json`), 'utf8')) as Description;
}

export function resolve<T extends { $ref?: string }>(description: Description, part: T): T {
  if (part.$ref === undefined) return part;
  const [, , kind, name] = part.$ref.split('/');
  return resolve(description, description.components[kind][name] as T);
}

async function fetchDescriptions(folder: string) {
  announce(`Fetching GitHub's API description ${VERSION} (once)`);
  const archive = `octokit-openapi-${VERSION}.tgz`;
  const members = EDITIONS.map((edition) => `package/generated/${edition}.json`);
  await runInstaller('npm', ['pack', `@octokit/openapi@${VERSION}`], folder);
  await runInstaller('tar', ['-xzf', archive, '--strip-components=2', ...members], folder);
  rmSync(join(folder, archive));
  for (const edition of EDITIONS) {
    const file = join(folder, `${edition}.json`);
    const { paths, components } = JSON.parse(readFileSync(file, 'utf8')) as Description;
    writeFileSync(file, JSON.stringify({ paths, components }, withoutProse));
  }
}

/** A field that is named `description` has a schema for its value, and not a string. */
function withoutProse(key: string, value: unknown) {
  const isProse = key === 'description' && typeof value === 'string';
  return isProse || key === 'example' || key === 'examples' ? undefined : value;
}
