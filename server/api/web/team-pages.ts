import { OIDC_PATHS } from '../../../shared/dashboard-address';
import type { Problem } from '../../../shared/refusal';
import { TICKET_MS } from '../../setup/sign-ins';
import { escaped, notice, RESUME_SCRIPT } from './pages';

export interface SignInOffer {
  /** The name of the OpenID provider, if there is one. */
  provider: string | null;
  /** The page that was asked for. */
  to: string;
}

export function teamSignInPage(offer: SignInOffer): string {
  return notice('Sign in to lazy', waysIn(offer));
}

export function teamSpentLinkPage(offer: SignInOffer): string {
  const cause = `<p>A sign-in link works once, within ${TICKET_MS / 60_000} minutes.</p>`;
  return notice('This link no longer works', `${cause}\n${waysIn(offer)}`);
}

/**
 * A redirect would still belong to the visit from the provider's site, from which the browser
 * withholds the new SameSite=Strict cookie. A refresh is a visit of our own.
 */
export function signedInPage(target: string): string {
  return notice(
    'You are signed in',
    `<p><a href="${escaped(target)}">Go on to the dashboard</a></p>`,
    `<meta http-equiv="refresh" content="0; url=${escaped(target)}">`,
  );
}

export function failedSignInPage(
  problem: Problem,
  to: string,
  retry: 'same_account' | 'other_account',
): string {
  const again =
    retry === 'same_account'
      ? button('Try again', { to })
      : button('Sign in again', { to, account: 'other' });
  return notice('You are not signed in', `${told(problem)}\n${again}`);
}

export function waitPage(problem: Problem): string {
  return notice('Too many failed sign-ins', told(problem));
}

function waysIn({ provider, to }: SignInOffer): string {
  const first = provider === null ? '' : `${button(`Sign in with ${provider}`, { to })}\n`;
  return `${first}<p>${provider === null ? 'Open' : 'Or open'} the invitation link that an admin of the team gave you. If you are logged in from a terminal, this signs a browser in:</p>
<pre>lazy dashboard</pre>
<p>In VS Code, run “lazy: Open in Browser”.</p>
<script>${RESUME_SCRIPT}</script>`;
}

function told({ message, remedy: { next, command } }: Problem): string {
  const toRun = command === undefined ? '' : `\n<pre>${escaped(command)}</pre>`;
  return `<p role="alert">${escaped(message)}</p>\n<p>${escaped(next)}</p>${toRun}`;
}

function button(label: string, query: Record<string, string>): string {
  const address = `${OIDC_PATHS.start}?${new URLSearchParams(query).toString()}`;
  return `<a class="button" href="${escaped(address)}">${escaped(label)}</a>`;
}
