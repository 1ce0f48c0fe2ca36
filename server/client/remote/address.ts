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

/** A daemon's link, fit to open or print. Any other kind of address could start a program here. */
export function webLink(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : null;
  if (url !== null && /^https?:$/.test(url.protocol)) return url.href;
  throw new Refusal('not_a_web_link', 'The daemon gave a link that is not on the web.', {
    next: "lazy did not open it. Check the team's address, and tell one of its admins.",
  });
}
