import type { IncomingMessage } from 'node:http';

/** Enough for a code and a name, which is all that anyone posts. */
const MAX_BODY_BYTES = 4096;

/**
 * The value is null unless the body is JSON. Hono's own limit fails on a chunked body, as some
 * proxies send one, unless it may replace the global Request.
 */
export async function readJsonBody(
  request: IncomingMessage,
): Promise<{ value: unknown } | 'too_large'> {
  let body = Buffer.alloc(0);
  try {
    // The connection has to stay for the refusal.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      body = Buffer.concat([body, chunk as Buffer]);
      if (body.length > MAX_BODY_BYTES) return 'too_large';
    }
    return { value: JSON.parse(body.toString()) };
  } catch {
    // It was cut off or malformed, which the route's schema then refuses.
    return { value: null };
  }
}
