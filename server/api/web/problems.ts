import type { Problem } from '../../../shared/refusal';

/** What a request that is not for a page is told, by the status that it gets. */
export const PROBLEMS = {
  401: {
    code: 'not_signed_in',
    message: 'This browser is not signed in.',
    remedy: { next: 'Sign in from your project.', command: 'lazy dashboard' },
  },
  403: {
    code: 'foreign_origin',
    message: 'The request did not come from the dashboard.',
    remedy: { next: 'Use the dashboard at its own address.', command: 'lazy dashboard' },
  },
  404: {
    code: 'not_found',
    message: 'There is nothing at this address.',
    remedy: { next: 'Reload the dashboard.' },
  },
  405: {
    code: 'method_not_allowed',
    message: 'The dashboard only reads over HTTP.',
    remedy: { next: 'Call a method over the WebSocket at /rpc.' },
  },
  413: {
    code: 'too_large',
    message: 'The request is too large.',
    remedy: { next: 'Send only what this address asks for.' },
  },
  421: {
    code: 'wrong_host',
    message: 'The dashboard does not answer under this host name.',
    remedy: { next: 'Use its own address.', command: 'lazy daemon dashboard-url' },
  },
  426: {
    code: 'upgrade_required',
    message: '/rpc is a WebSocket.',
    remedy: { next: 'Open it as one.' },
  },
  500: {
    code: 'internal_error',
    message: 'The daemon could not answer.',
    remedy: { next: 'Read its log.', command: 'lazy daemon logs' },
  },
} satisfies Record<number, Problem>;

export type ProblemStatus = keyof typeof PROBLEMS;
