import type { ApiReply } from '../git-host/dialect';
import { type HostedRepository, PEOPLE } from '../git-host/hosted-repository';
import type { HostedRequest } from '../git-host/records';
import type { Person } from '../test-forge';

export interface Asked {
  repository: HostedRepository;
  by: Person;
  url: URL;
  params: Record<string, string>;
  body: unknown;
}

/** By GitHub's id for the operation. */
export type Routes = Record<string, (asked: Asked) => ApiReply>;

/** Far smaller than GitHub's, so that short lists have pages too. */
const LARGEST_PAGE = 3;

export const NOT_FOUND = refusal(404, 'Not Found');

export function ok(body: unknown): ApiReply {
  return { status: 200, body };
}

export function refusal(status: number, message: string): ApiReply {
  return { status, body: { message, documentation_url: 'https://docs.github.com/rest' } };
}

export function invalid(error: { code: string; field?: string; message?: string }): ApiReply {
  const errors = [{ resource: 'PullRequest', ...error }];
  return { status: 422, body: { message: 'Validation Failed', errors } };
}

export function paged<T>({ url }: Asked, all: T[], wrap = (items: T[]): unknown => items) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), LARGEST_PAGE);
  const page = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  const reply = ok(wrap(all.slice((page - 1) * size, page * size)));
  if (page * size < all.length) reply.headers = { link: `<${next.href}>; rel="next"` };
  return reply;
}

export function onRequest(answer: (asked: Asked, request: HostedRequest) => ApiReply) {
  return (asked: Asked) => {
    const number = Number(asked.params.pull_number ?? asked.params.issue_number);
    const request = asked.repository.findRequest(number);
    return request ? answer(asked, request) : NOT_FOUND;
  };
}

export function userOf(repository: HostedRepository, person: Person) {
  const type = person === 'bot' ? 'Bot' : 'User';
  return { id: PEOPLE.indexOf(person) + 1, login: repository.login(person), type };
}

/** GitHub's times are in whole seconds. */
export function timeOf(time: number) {
  return new Date(time).toISOString().replace(/\.\d+/, '');
}
