import { ADMIN, PASSWORD } from './server';

export class GiteaError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export type GiteaApi = ReturnType<typeof giteaApi>;

/** Gitea's API as any of its users. It shares nothing with the driver that it checks. */
export function giteaApi(url: string) {
  async function call<T>(login: string, method: string, path: string, body?: unknown) {
    const reply = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${ADMIN}:${PASSWORD}`)}`,
        'content-type': 'application/json',
        sudo: login,
      },
      body: JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new GiteaError(reply.status, `${method} ${path}: ${reply.status} ${text}`);
    return (text === '' ? undefined : JSON.parse(text)) as T;
  }

  async function list<T>(path: string) {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const query = `${path.includes('?') ? '&' : '?'}limit=50&page=${page}`;
      const some = await call<T[]>(ADMIN, 'GET', path + query);
      items.push(...some);
      if (some.length < 50) return items;
    }
  }

  return { call, list };
}
