import { oneLine } from '../../../shared/plain-text';
import { messageOf, type Problem, Refusal, type Remedy } from '../../../shared/refusal';
import { errorCode } from '../../home/error-code';
import type { Answer } from './team-network';

const OF_A_CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER|INVALID_CA/;

export function notLoggedIn(origin: string): Refusal {
  return new Refusal('not_logged_in', `You are not logged in to ${origin}.`, {
    next: 'Log in, with an invitation if you have one.',
    command: `lazy login ${origin}`,
  });
}

export function loginEnded(origin: string): Problem {
  return {
    code: 'login_revoked',
    message: `${origin} no longer accepts your login: it was signed out, or you were removed from the team.`,
    remedy: {
      next: 'Log in again, or ask an admin for a new invitation.',
      command: `lazy login ${origin}`,
    },
  };
}

export function lineLost(origin: string): Problem {
  return {
    code: 'connection_lost',
    message: `The connection to ${origin} was lost.`,
    remedy: { next: 'Try again. Work on the server does not depend on your connection.' },
  };
}

export function notATeam(origin: string): Refusal {
  return new Refusal('not_a_team', `${origin} is not a team's daemon.`, {
    next: 'Check the address. If it is right, an admin has to run `lazy team enable` on the server, with a current lazy.',
  });
}

/** For a request that got no answer. */
export function unreachable(origin: string, error: unknown): Refusal {
  const code = errorCode(error) ?? '';
  const cause = oneLine(messageOf(error)).trim() || code;
  return OF_A_CERTIFICATE.test(code)
    ? new Refusal(
        'untrusted_certificate',
        `The certificate of ${origin} is not trusted: ${cause}.`,
        {
          next: "Your token was not sent. If your company has its own authority, add it to the system's, or name its PEM file in NODE_EXTRA_CA_CERTS.",
        },
      )
    : new Refusal('server_unreachable', `lazy cannot reach ${origin}: ${cause}.`, {
        next: 'Check the address, your network or VPN, and HTTPS_PROXY.',
      });
}

/** For an answer other than the one that was hoped for. */
export function refusalOf(origin: string, { status, body }: Answer): Refusal {
  const problem = problemIn(body);
  if (status >= 300 && status < 400) {
    return new Refusal(
      'redirected',
      `${origin} answered with a redirect, which lazy does not follow.`,
      {
        next: "Use the address in the server's dashboard_url. A proxy in front of it has to pass /rpc and /api/ through.",
      },
    );
  }
  if (problem === null && [502, 503, 504].includes(status)) {
    return new Refusal(
      'server_down',
      `The proxy at ${origin} answers, but the daemon behind it does not (${status}).`,
      {
        next: 'Ask an admin to run `lazy daemon start` on the server.',
      },
    );
  }
  if (problem === null && [403, 407, 429].includes(status)) {
    return new Refusal(
      'server_unreachable',
      `A proxy on the way to ${origin} refused the request (${status}).`,
      {
        next: 'Check HTTPS_PROXY, or ask whoever runs that proxy.',
      },
    );
  }
  // A daemon that has no such route takes the request for a browser's.
  if (
    problem === null ||
    ['not_signed_in', 'not_found', 'method_not_allowed'].includes(problem.code)
  ) {
    return notATeam(origin);
  }
  return Refusal.from(problem);
}

function problemIn(body: unknown): Problem | null {
  const error = (body as { error?: Partial<Problem> } | null)?.error;
  const { code, message, remedy } = error ?? {};
  return typeof code === 'string' && typeof message === 'string' && typeof remedy?.next === 'string'
    ? { code, message, remedy }
    : null;
}

/** For what only makes sense on the daemon's own machine. `why` completes "…, and". */
export function notRemotely(origin: string, why: string, remedy?: Remedy): Refusal {
  return new Refusal(
    'not_remotely',
    `Here lazy works with the team's daemon at ${origin}, and ${why}.`,
    remedy ?? { next: 'Whoever runs the server can do it at its terminal.' },
  );
}
