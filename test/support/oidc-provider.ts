import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'lazy', secret: 'made-up-client-secret' };

export interface ProviderAccount {
  email?: string;
  email_verified?: boolean;
  name?: string;
}

/** The package's own sign-in page loads a font from the internet. */
const FORM = `<!doctype html><title>Provider</title>
<form method="post"><input name="account" aria-label="Account">
<button>Continue</button><button name="cancel" value="yes">Cancel</button></form>`;

/**
 * A real OpenID provider over TLS on loopback. Whoever types a key of `accounts` is that account,
 * and the key is its subject.
 */
export async function startOidcProvider(
  certificate: { key: string; cert: string },
  redirectUri: string,
  accounts: Record<string, ProviderAccount>,
) {
  const server = createServer(certificate);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [redirectUri] }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['made-up-cookie-key'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET')
      return void response.setHeader('Content-Type', 'text/html').end(FORM);
    const typed = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    if (typed.has('cancel')) {
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    }
    const accountId = typed.get('account')!;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const answer = provider.callback();
  server.on('request', (request, response) => {
    void (request.url!.startsWith('/interaction/') ? interact : answer)(request, response);
  });
  return { issuer, stop: () => server.close().closeAllConnections() };
}
