import * as openid from 'openid-client';
import { fetch } from 'undici';
import { NO_CREDENTIAL } from '../../../shared/credential-variables';
import { oneLine } from '../../../shared/plain-text';
import { messageOf, Refusal } from '../../../shared/refusal';
import { isConfidential } from '../../config/address-types';
import type { Credentials } from '../../proxy/credentials';
import { type NetworkSettings, projectDispatchers } from '../../proxy/project-dispatchers';
import type { ChooseDispatcher } from '../../proxy/upstream-dispatcher';
import type { Account } from './match-member';

const TIMEOUT_SECONDS = 20;
const DISCOVERY_KEPT_MS = 10 * 60_000;
const LONGEST_CAUSE = 300;

export interface ProviderCollaborators extends NetworkSettings {
  credentials: Credentials;
}

/** What ties the provider's answer to the browser that asked for it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

interface Registration {
  issuer: string;
  clientId: string;
  secret: string | null;
}

/** The OpenID provider of `[team.oidc]`, as that table is now. It throws only refusals. */
export class Provider {
  private readonly dispatcherFor: ChooseDispatcher;
  private known: { key: string; until: number; client: Promise<openid.Configuration> } | null =
    null;

  constructor(private readonly project: ProviderCollaborators) {
    this.dispatcherFor = projectDispatchers(project);
  }

  /** Refuses unless the provider answers as the settings say. Gives its issuer. */
  async check(): Promise<string> {
    return (await this.client()).serverMetadata().issuer;
  }

  /** Where a browser is sent to sign in. */
  async authorizationUrl(callback: string, { state, nonce, verifier }: Challenge): Promise<URL> {
    return openid.buildAuthorizationUrl(await this.client(), {
      redirect_uri: callback,
      scope: 'openid email profile',
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
  }

  /** Who signed in, given the address to which the provider sent the browser back. */
  async accountFrom(returned: URL, { state, nonce, verifier }: Challenge): Promise<Account> {
    const client = await this.client();
    try {
      const tokens = await openid.authorizationCodeGrant(client, returned, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const claims = tokens.claims();
      if (claims === undefined) throw new Error('it sent no ID token');
      // A provider that follows the standard closely tells the email only when it is asked.
      const isWhole = claims.email !== undefined && claims.email_verified !== undefined;
      const { email, email_verified, name } =
        isWhole || client.serverMetadata().userinfo_endpoint === undefined
          ? claims
          : await openid.fetchUserInfo(client, tokens.access_token, claims.sub);
      return {
        issuer: claims.iss,
        subject: claims.sub,
        email: typeof email === 'string' ? email : null,
        // Some send it as text.
        isVerified: email_verified === true || email_verified === 'true',
        name: typeof name === 'string' ? name : null,
      };
    } catch (error) {
      throw failedExchange(error);
    }
  }

  private async client(): Promise<openid.Configuration> {
    const registration = await this.registration();
    const key = JSON.stringify(registration);
    if (this.known?.key !== key || this.known.until < Date.now()) {
      const client = this.discover(registration);
      this.known = { key, until: Date.now() + DISCOVERY_KEPT_MS, client };
    }
    try {
      return await this.known.client;
    } catch (error) {
      this.known = null;
      throw new Refusal(
        'oidc_unreachable',
        `lazy cannot use the provider at ${registration.issuer}: ${causeOf(error)}.`,
        {
          next: "Try again. If it lasts, an admin should check team.oidc.issuer, and proxy.ca_file if the provider's certificate is from the company's own authority.",
        },
      );
    }
  }

  private async registration(): Promise<Registration> {
    const { configFile, credentials } = this.project;
    const { issuer, client_id: clientId, credential } = configFile.read().config.team.oidc;
    if (issuer === undefined || clientId === undefined) {
      const key = `team.oidc.${issuer === undefined ? 'issuer' : 'client_id'}`;
      throw new Refusal('oidc_not_set_up', `${key} is not set.`, {
        next: 'An admin sets it at the server.',
        command: `lazy config set ${key} VALUE`,
      });
    }
    if (credential === NO_CREDENTIAL) return { issuer, clientId, secret: null };
    const stored = await credentials.resolve(credential);
    if (stored !== null) return { issuer, clientId, secret: stored.secret };
    throw new Refusal('oidc_not_set_up', 'lazy has no client secret for the provider.', {
      next: 'An admin stores it at the server.',
      command: `lazy auth set ${credential}`,
    });
  }

  private async discover(registration: Registration): Promise<openid.Configuration> {
    const { issuer, clientId, secret } = registration;
    const url = new URL(issuer);
    const client = await openid.discovery(url, clientId, undefined, authenticationWith(secret), {
      [openid.customFetch]: (address, options) => this.fetch(address, options),
      timeout: TIMEOUT_SECONDS,
      // oxlint-disable-next-line typescript/no-deprecated -- marked only to stand out
      execute: url.protocol === 'http:' ? [openid.allowInsecureRequests] : [],
    });
    const page = client.serverMetadata().authorization_endpoint ?? '';
    if (URL.canParse(page) && isConfidential(page)) return client;
    throw new Error('it names no sign-in page with an https address');
  }

  private async fetch(address: string, options: openid.CustomFetchOptions): Promise<Response> {
    const { origin } = new URL(address);
    if (!isConfidential(origin)) throw new Error(`it names ${origin}, which is not https`);
    return fetch(address, { ...options, dispatcher: this.dispatcherFor(origin) });
  }
}

/** In the body where that is offered, since providers differ in how they decode the header. */
function authenticationWith(secret: string | null): openid.ClientAuth {
  if (secret === null) return openid.None();
  return (server, ...request) => {
    const isOffered = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (isOffered ? openid.ClientSecretPost : openid.ClientSecretBasic)(secret)(server, ...request);
  };
}

function failedExchange(error: unknown): Refusal {
  if (error instanceof openid.AuthorizationResponseError) {
    return new Refusal('oidc_denied', `The provider did not sign you in: ${causeOf(error)}.`, {
      next: "Try again. If you did not cancel it yourself, ask the provider's admin for access to lazy.",
    });
  }
  const isAboutClient =
    error instanceof openid.WWWAuthenticateChallengeError ||
    (error instanceof openid.ResponseBodyError && error.error === 'invalid_client');
  if (isAboutClient) {
    return new Refusal('oidc_wrong_client', "The provider does not accept lazy's id and secret.", {
      next: 'An admin should check team.oidc.client_id, and store the client secret again with `lazy auth set`.',
    });
  }
  return new Refusal('oidc_failed', `The provider's answer cannot be used: ${causeOf(error)}.`, {
    next: "Try again. If it lasts, an admin should check the server's clock and lazy's entry at the provider.",
  });
}

/** Only messages, since the objects that these errors carry can hold tokens. */
function causeOf(error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const text =
    error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError
      ? [error.error, error.error_description].filter(Boolean).join(', ')
      : messageOf(cause);
  return oneLine(text).slice(0, LONGEST_CAUSE).replace(/\.$/, '');
}
