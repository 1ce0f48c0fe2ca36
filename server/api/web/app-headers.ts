import type { IncomingMessage } from 'node:http';

type Header = [name: string, value: string];

/** Any project's, since they all live under one host name. A browser takes `=a=b` for `a=b`. */
const DASHBOARD_COOKIE = /^[\s=]*lazy-[0-9a-f]{12}\s*(?:=|;|$)/;
/** These describe one connection. The listener has answered `Expect` already. */
const HOP_HEADERS = [
  'connection',
  'expect',
  'keep-alive',
  'proxy-connection',
  'trailer',
  'upgrade',
];

/** A browser's headers as the app gets them, in Node's flat form. `Host` stays as it is. */
export function headersForApp(request: IncomingMessage, wish: 'request' | 'upgrade'): string[] {
  const headers = endToEnd(request).flatMap(([name, value]): Header[] => {
    if (name.toLowerCase() !== 'cookie') return [[name, value]];
    const kept = value.split(';').filter((cookie) => !DASHBOARD_COOKIE.test(cookie));
    return kept.length === 0 ? [] : [[name, kept.join(';').trim()]];
  });
  // Told to close, a server that refuses an upload would reset it before its answer is read.
  const connection = wish === 'upgrade' ? upgradeOf(request) : [['Connection', 'keep-alive']];
  return [...headers, ...connection].flat();
}

/** An app's headers as the browser gets them. None may reach beyond the app's own host. */
export function headersFromApp(answer: IncomingMessage): Header[] {
  return endToEnd(answer).flatMap(([name, value]): Header[] => {
    switch (name.toLowerCase()) {
      case 'transfer-encoding':
        return [];
      case 'set-cookie':
        return DASHBOARD_COOKIE.test(value) ? [] : [[name, withoutDomain(value)]];
      case 'clear-site-data': {
        const kept = withoutCookies(value);
        return kept === '' ? [] : [[name, kept]];
      }
      default:
        return [[name, value]];
    }
  });
}

export function upgradeOf({ headers }: IncomingMessage): Header[] {
  return [
    ['Connection', 'Upgrade'],
    ['Upgrade', headers.upgrade ?? ''],
  ];
}

function endToEnd({ rawHeaders }: IncomingMessage): Header[] {
  return rawHeaders.flatMap((name, index): Header[] =>
    index % 2 === 1 || HOP_HEADERS.includes(name.toLowerCase())
      ? []
      : [[name, rawHeaders[index + 1] ?? '']],
  );
}

function withoutDomain(cookie: string): string {
  const isDomain = (part: string, index: number): boolean =>
    index > 0 && /^\s*domain\s*(?:=|$)/i.test(part);
  return cookie
    .split(';')
    .filter((part, index) => !isDomain(part, index))
    .join(';');
}

/** A browser clears the cookies of the whole site, which would sign the dashboard out. */
function withoutCookies(directives: string): string {
  return directives
    .split(',')
    .map((directive) => directive.trim())
    .flatMap((directive) => (directive === '"*"' ? ['"cache"', '"storage"'] : directive))
    .filter((directive) => !/cookies|\*|\\/i.test(directive))
    .join(', ');
}
