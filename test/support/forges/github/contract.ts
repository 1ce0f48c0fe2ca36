import { Ajv, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import type { ApiReply } from '../git-host/dialect';
import {
  type Description,
  type Operation,
  type Payload,
  resolve,
  type Schema,
} from './description';

export interface Matched {
  operation: Operation;
  /** From the path, decoded. */
  params: Record<string, string>;
}

/** The description leaves these out of most operations, though any can be refused for its token. */
const GENERAL_STATUSES = [401, 403, 404];
const BASIC_ERROR = { $ref: '#/components/schemas/basic-error' };

/**
 * Holds requests and replies to GitHub's description, and throws at the first fault. It is stricter
 * than the description in one way: a field or a parameter that is not described is a fault too.
 */
export class Contract {
  private readonly ajv = new Ajv({ strict: false, inlineRefs: false, validateSchema: false });
  private readonly validators = new Map<Schema, ValidateFunction>();
  private readonly added = new Set<string>();
  private readonly routes: { method: string; pattern: RegExp; operation: Operation }[];

  constructor(readonly description: Description) {
    addFormats.default(this.ajv);
    this.ajv.addFormat('repo.nwo', true);
    // Longest first, because a branch may have slashes and would swallow what follows it.
    const paths = Object.entries(description.paths).sort(([a], [b]) => depthOf(b) - depthOf(a));
    this.routes = paths.flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, operation]) => ({
        method: method.toUpperCase(),
        pattern: this.patternOf(path, operation),
        operation,
      })),
    );
  }

  has(operationId: string) {
    return this.routes.some(({ operation }) => operation.operationId === operationId);
  }

  match(method: string, path: string): Matched | null {
    const route = this.routes.find((one) => one.method === method && one.pattern.test(path));
    if (!route) return null;
    const found = Object.entries(route.pattern.exec(path)!.groups ?? {});
    const params = Object.fromEntries(found.map(([k, value]) => [k, decodeURIComponent(value)]));
    return { operation: route.operation, params };
  }

  checkRequest(method: string, path: string, query: URLSearchParams, body: unknown): Matched {
    const matched = this.match(method, path);
    if (!matched) throw new Error(`GitHub has no operation ${method} ${path}.`);
    const { operation, params } = matched;
    const what = `The request to ${operation.operationId}`;
    const parameters = this.parametersOf(operation);
    for (const name of query.keys()) {
      const isKnown = parameters.some((one) => one.in === 'query' && one.name === name);
      if (!isKnown) throw new Error(`${what} has the unknown parameter ${name}.`);
    }
    for (const { name, in: where, required, schema } of parameters) {
      const given = where === 'path' ? params[name] : query.get(name);
      if (given === null && required) throw new Error(`${what} lacks the parameter ${name}.`);
      if (given === null) continue;
      this.check(`${what}, in ${name},`, schema, schema.type === 'integer' ? Number(given) : given);
    }
    if (body !== undefined || operation.requestBody?.required) {
      this.check(what, this.schemaIn(operation.requestBody), body);
    }
    return matched;
  }

  checkReply(operation: Operation, { status, body }: ApiReply) {
    const what = `The ${status} reply of ${operation.operationId}`;
    if (!(status in operation.responses) && !GENERAL_STATUSES.includes(status)) {
      throw new Error(`${what} has a status that GitHub does not give.`);
    }
    this.check(what, this.replySchema(operation, status), body);
  }

  replySchema({ responses }: Operation, status: number) {
    return status in responses ? this.schemaIn(responses[status]) : BASIC_ERROR;
  }

  private check(what: string, schema: Schema | undefined, value: unknown) {
    if (!schema) {
      if (value !== undefined) throw new Error(`${what} has a body, and should have none.`);
      return;
    }
    const validate = this.validators.get(schema) ?? this.ajv.compile(this.toJsonSchema(schema));
    this.validators.set(schema, validate);
    if (validate(value)) return;
    const faults = validate.errors!.map(
      (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
    throw new Error(`${what} breaks GitHub's description: ${faults.slice(0, 5).join('; ')}`);
  }

  private toJsonSchema(schema: Schema, extra: 'closed' | 'open' = 'closed'): object {
    if (schema.$ref !== undefined) {
      const key = `${extra}-${schema.$ref.split('/').at(-1)}`;
      if (!this.added.has(key)) {
        this.added.add(key);
        this.ajv.addSchema(this.toJsonSchema(resolve(this.description, schema), extra), key);
      }
      return { $ref: key };
    }
    const { nullable, properties, additionalProperties, items, oneOf, anyOf, allOf } = schema;
    const convert = (part: Schema) => this.toJsonSchema(part);
    const unlisted = additionalProperties ?? (extra === 'open' || !properties);
    const converted = {
      ...schema,
      nullable: undefined,
      properties:
        properties &&
        Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, convert(one)])),
      additionalProperties: typeof unlisted === 'boolean' ? unlisted : convert(unlisted),
      items: items && convert(items),
      oneOf: oneOf?.map(convert),
      anyOf: anyOf?.map(convert),
      // Each part lists only its own share of the fields.
      allOf: allOf?.map((part) => this.toJsonSchema(part, 'open')),
    };
    return nullable ? { if: { type: 'null' }, else: converted } : converted;
  }

  private schemaIn(payload: Payload | undefined) {
    return payload && resolve(this.description, payload).content?.['application/json']?.schema;
  }

  private parametersOf({ parameters = [] }: Operation) {
    return parameters.map((parameter) => resolve(this.description, parameter));
  }

  private patternOf(path: string, operation: Operation) {
    const source = path.replace(/\{([^}]+)\}/g, (_, name: string) => {
      const parameter = this.parametersOf(operation).find((one) => one.name === name);
      return `(?<${name.replaceAll('-', '_')}>${parameter?.['x-multi-segment'] ? '.+' : '[^/]+'})`;
    });
    return new RegExp(`^${source}$`);
  }
}

function depthOf(path: string) {
  return path.split('/').length;
}
