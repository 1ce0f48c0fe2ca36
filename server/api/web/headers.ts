const LOCKED = [
  "default-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

/** On every response. A route may replace the policy and the caching. */
export const GUARD_HEADERS: Readonly<Record<string, string>> = {
  'Content-Security-Policy': policy(),
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

/** A Content Security Policy that forbids everything but `allowed`. */
export function policy(...allowed: string[]): string {
  return [...LOCKED, ...allowed].join('; ');
}

export function appPolicy(origin: string): string {
  return policy(
    "script-src 'self'",
    "style-src 'self'",
    "worker-src 'self'",
    "font-src 'self'",
    "img-src 'self' blob: data:",
    `connect-src 'self' ${origin.replace(/^http/, 'ws')}`,
  );
}
