import type { IncomingHttpHeaders } from 'node:http';
import type { ForgeKind } from '../../../../shared/forge';
import type { HostedRepository } from './hosted-repository';

/** What makes a git host one forge and not another. */
export interface Dialect {
  kind: ForgeKind;
  /** Such as `/api/v3`. */
  apiPath: string;
  botLogin: string;
  /** Such as `refs/pull/7/head`. */
  requestRef(number: number): string;
  /** Below the repository's own page, such as `pull/7`. */
  requestPage(number: number): string;
  /** What git prints when a push to a protected branch is refused. */
  protectedPushMessage: string;
  /** Gets whatever is not git's. The host adds ETags. What it throws fails the test. */
  answer(call: ApiCall, host: { origin: string; repositories: HostedRepository[] }): ApiReply;
}

export interface ApiCall {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** Parsed JSON. */
  body: unknown;
}

export interface ApiReply {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as plain text, and anything else as JSON. */
  body?: unknown;
}
