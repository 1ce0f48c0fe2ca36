import type { Http2ServerResponse } from 'node:http2';

/** The proxy's own errors, as agents know them. None is 400: that makes Claude Code change model. */
const OWN_ERRORS = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  502: 'api_error',
} as const;

export function refuse(
  response: Http2ServerResponse,
  status: keyof typeof OWN_ERRORS,
  message: string,
  retry: 'may' | 'must not' = 'must not',
): void {
  if (response.stream.destroyed) return;
  if (response.headersSent) {
    // A clean end would pass half an answer off as the whole.
    response.destroy(new Error(message));
    return;
  }
  // Unread, the rest of an upload would hold the link's flow-control window.
  response.req.resume();
  const error = { type: OWN_ERRORS[status], message: `lazy: ${message}` };
  response
    .writeHead(status, {
      'content-type': 'application/json',
      ...(retry === 'must not' && { 'x-should-retry': 'false' }),
    })
    .end(JSON.stringify({ type: 'error', error }));
}
