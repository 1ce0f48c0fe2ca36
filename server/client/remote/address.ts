import { Refusal } from '../../../shared/refusal';

const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

export function isLoopback({ hostname }: URL): boolean {
  return LOOPBACK.test(hostname);
}

/** A team's address or an invitation, as typed. No refusal quotes it, since it may hold a secret. */
export function teamUrl(typed: string): URL {
  const text = typed.includes('://') ? typed.trim() : `https://${typed.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url === null || !/^https?:$/.test(url.protocol) || url.username + url.password !== '') {
    throw new Refusal('invalid_url', "That is neither a team's address nor an invitation.", {
      next: "Give the link that an admin sent you, or the https address of the team's dashboard. LAZY_URL takes the address.",
    });
  }
  if (url.protocol === 'http:' && !isLoopback(url)) {
    throw new Refusal(
      'insecure_url',
      `Over http, anyone on the way to ${url.host} could read your token.`,
      {
        next: "Use the team's https address.",
      },
    );
  }
  return url;
}
