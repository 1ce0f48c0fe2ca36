import { z } from 'zod';
import { oneLine } from '../../../shared/plain-text';
import { type RawReply, withoutToken } from './exchange';
import { ForgeFailure } from './forge-failure';
import { retryAfter } from './rate-limit';
import { type ForgeSite, tokenRemedy } from './site';

const CHECK_ADDRESS = {
  next: "Check that remote.api_url in lazy.toml is the forge's API, and that the network needs no sign-in.",
  command: 'lazy doctor',
};

/** What a forge answered, for a driver to read or to give up on. */
export class Reply {
  readonly status: number;
  readonly headers: RawReply['headers'];

  constructor(
    private readonly raw: RawReply,
    /** Such as `GET /repos/owner/name`. */
    private readonly request: string,
    private readonly site: ForgeSite,
  ) {
    this.status = raw.status;
    this.headers = raw.headers;
  }

  get isOk(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  /** The forge's own words about an error, on one line. */
  get message(): string {
    const json = jsonIn(this.raw.text);
    const words = json === undefined ? [this.isPage ? '' : this.raw.text] : wordsIn(json);
    return oneLine(withoutToken(words.join(' '), this.site.token).slice(0, 2000)).slice(0, 500);
  }

  /** An empty body is `undefined` to the schema. */
  parse<T>(schema: z.ZodType<T>): T {
    const json = jsonIn(this.raw.text);
    if (json === undefined && this.raw.text.trim() !== '') throw this.notAnApi();
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const fault = `${z.core.toDotPath(issue?.path ?? []) || 'the whole'}: ${issue?.message}`;
    throw new ForgeFailure(
      'forge_refused',
      `lazy cannot read what ${this.host} answered to ${this.request} (${fault}).`,
      { next: 'Check remote.driver and remote.api_url in lazy.toml.', command: 'lazy doctor' },
    );
  }

  /** What this reply means when the driver has no better reading of its status. */
  failure(): ForgeFailure {
    const { status, host, message, site } = this;
    const said = message === '' ? '.' : `: ${message}`;
    if (status === 401) {
      return new ForgeFailure(
        'forge_token_rejected',
        `${host} rejected the token, which may have expired${said}`,
        tokenRemedy(site),
      );
    }
    if (status === 407 || status === 408 || status >= 500) {
      return new ForgeFailure(
        'forge_unreachable',
        `${host} answered ${status} to ${this.request}${said}`,
        { next: 'The forge, or a proxy on the way to it, is in trouble. Try again later.' },
        retryAfter(this.raw, site.network.now()),
      );
    }
    if (status < 400 || (status === 403 && this.isPage)) return this.notAnApi();
    if (status === 403) {
      return new ForgeFailure('forge_forbidden', `${host} does not allow ${this.request}${said}`, {
        next: `Give the token, and its user, write access to ${site.repository} and its requests.`,
        command: 'lazy doctor',
      });
    }
    if (status === 404 || status === 410) {
      return new ForgeFailure('forge_not_found', `${host} found nothing for ${this.request}.`, {
        next: `Check that it exists, that the token can see ${site.repository}, and remote.api_url in lazy.toml.`,
        command: 'lazy doctor',
      });
    }
    return new ForgeFailure(
      'forge_refused',
      `${host} declined ${this.request} (${status})${said}`,
      {
        next: 'Put right what the forge names, and try again.',
      },
    );
  }

  private notAnApi(): ForgeFailure {
    const { location = '' } = this.headers;
    const body = this.isPage ? 'a web page' : 'something other than JSON';
    const what = URL.canParse(location)
      ? `a redirect to ${new URL(location).origin}, which lazy does not follow`
      : body;
    return new ForgeFailure(
      'forge_unreachable',
      `${this.host} answered ${this.request} with ${what} (${this.status}).`,
      CHECK_ADDRESS,
    );
  }

  private get isPage(): boolean {
    return /^\s*</.test(this.raw.text);
  }

  private get host(): string {
    return new URL(this.site.apiUrl).host;
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Each caller has its own reading of a body that is not JSON.
    return undefined;
  }
}

const errorBody = z.object({
  message: z.unknown().optional(),
  error: z.unknown().optional(),
  error_description: z.unknown().optional(),
  errors: z.unknown().optional(),
});

/** GitHub adds a list of `errors`, and GitLab's `message` may be a list, or lists by field. */
function wordsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > 4) return [];
  const known = Object.values(errorBody.safeParse(value).data ?? {});
  const parts: unknown[] = known.length > 0 ? known : Object.entries(value).flatMap(named);
  return parts.flatMap((part) => wordsIn(part, depth + 1));
}

function named([key, value]: [string, unknown]): unknown[] {
  return /^\d+$/.test(key) ? [value] : [key, value];
}
