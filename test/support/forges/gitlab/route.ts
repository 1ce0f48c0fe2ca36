import { z } from 'zod';
import type { ApiCall, ApiReply } from '../git-host/dialect';
import { type HostedRepository, PEOPLE } from '../git-host/hosted-repository';
import type { Person } from '../test-forge';
import type { ProjectState } from './project-state';

export interface Asked<Params = unknown> {
  call: ApiCall;
  by: Person;
  repository: HostedRepository;
  state: ProjectState;
  /** The route's own path parameter. */
  name: string;
  params: Params;
}

export interface Route {
  method: string;
  path: RegExp;
  params: z.ZodType;
  answer(asked: Asked): ApiReply;
}

/** `line` is as in GitLab's docs. A parameter that is not in `shape` fails the test. */
export function route<Shape extends z.ZodRawShape>(
  line: string,
  shape: Shape,
  answer: (asked: Asked<z.infer<z.ZodObject<Shape>>>) => ApiReply,
): Route {
  const [method, path] = line.split(' ');
  const pattern = path.replace('/projects/:id', '/projects/[^/]+').replace(/:\w+/, '([^/]+)');
  return { method, path: new RegExp(`^${pattern}$`), params: z.strictObject(shape), answer };
}

export const PAGING = { page: z.string().optional(), per_page: z.string().optional() };

export function paged({ call: { url } }: Asked, items: unknown[]): ApiReply {
  const page = Number(url.searchParams.get('page') ?? 1);
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 20), 100);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  const hasNext = items.length > page * size;
  const headers = {
    'x-page': String(page),
    'x-per-page': String(size),
    'x-total': String(items.length),
    'x-next-page': hasNext ? String(page + 1) : '',
    ...(hasNext && { link: `<${next.href}>; rel="next"` }),
  };
  return { status: 200, headers, body: items.slice((page - 1) * size, page * size) };
}

export function ok(body: unknown): ApiReply {
  return { status: 200, body };
}

export function failure(status: number, message: unknown): ApiReply {
  return { status, body: { message } };
}

export const NOT_FOUND = failure(404, '404 Not found');

export function userOf(repository: HostedRepository, person: Person) {
  const username = repository.login(person);
  const web_url = new URL(`/${username}`, repository.webUrl).href;
  return { id: PEOPLE.indexOf(person) + 1, username, name: username, state: 'active', web_url };
}
