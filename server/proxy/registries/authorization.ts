/** A shorter password would be found in packages by chance. */
const SHORTEST_SOUGHT = 8;

export interface Authorization {
  header: string;
  /** The forms in which an answer could give the credential away. */
  secrets: string[];
}

/** `user:password` goes as Basic, and anything else as a bearer token. */
export function authorizationOf(secret: string): Authorization {
  const colon = secret.indexOf(':');
  if (colon === -1) return { header: `Bearer ${secret}`, secrets: [secret, unpadded(secret)] };
  // Some registries take a token as the user, with no password.
  const password = secret.slice(colon + 1) || secret.slice(0, colon);
  const parts = password.length < SHORTEST_SOUGHT ? [secret] : [secret, password];
  return {
    header: `Basic ${Buffer.from(secret).toString('base64')}`,
    secrets: parts.flatMap((part) => [part, unpadded(part)]),
  };
}

function unpadded(text: string): string {
  return Buffer.from(text).toString('base64').replace(/=+$/, '');
}
