/** Cookies ignore ports, so the dashboard has a name that nothing else on the machine uses. */
export const DASHBOARD_HOSTNAME = 'lazy.localhost';

export const SIGN_IN_PATH = '/sign-in';

/** Where a sign-in at an OpenID provider begins, and where the provider sends the browser back. */
export const OIDC_PATHS = { start: '/oidc/start', callback: '/oidc/callback' };

/** The code with which the daemon closes the socket of a browser that has been signed out. */
export const SIGNED_OUT_CLOSE_CODE = 4401;

/** Whether a browser sent to this stays on the dashboard. It takes `//x` and `/\x` for hosts. */
export function isDashboardPath(path: string): boolean {
  return /^\/(?!\/)[^\\\p{Cc}]*$/u.test(path);
}

export function signInLink(origin: string, ticket: string, path: string): string {
  const landing = path === '/' ? '' : `&to=${encodeURIComponent(path).replaceAll('%2F', '/')}`;
  return `${origin}${SIGN_IN_PATH}?ticket=${ticket}${landing}`;
}

/** A task's page, or with `rest` one of its tabs. */
export function taskHref(task: string, ...rest: (string | number)[]): string {
  // Without a tab, these two addresses are the forms.
  const tab = rest.length === 0 && ['new', 'link'].includes(task) ? ['summary'] : rest;
  return ['/tasks', ...[task, ...tab].map(encodeURIComponent)].join('/');
}
