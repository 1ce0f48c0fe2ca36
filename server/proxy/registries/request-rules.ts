import { decodedPath, segmentsOf } from '../lenient-path';

/**
 * Where registries sign in, list accounts or hand out tokens. Each is tied to what surrounds it,
 * because packages have such names as `auth`, `login` and `token`.
 */
const ACCOUNT_PATHS = [
  // npm and Verdaccio
  /\/-\/(user|whoami|org|team|login|web|v1\/(login|done)|verdaccio)(\/|$)/,
  /\/-\/npm\/v1\/(?!(keys|attestations)(\/|$))/,
  // Artifactory
  /\/api\/npm\/(auth|[^/]+\/auth\/[^/]+)\/?$/,
  /\/(api\/security|access\/api|ui\/api)(\/|$)/,
  /\/api\/docker\/[^/]+\/v2\/token\/?$/,
  // Nexus
  /\/service\/rest\/(internal|v1\/security)(\/|$)/,
  // GitLab and Gitea
  /\/api\/v\d+\/(?!(.*\/)?packages\/)(users?|(.*\/)?(\w+_tokens|variables))(\/|$)/,
  // Docker's protocol, Conan, Cargo and RubyGems
  /^\/(jwt\/auth|v2\/token|oauth2?\/(token|authorize|exchange))\/?$/,
  /\/v[12]\/users\/authenticate\/?$/,
  /\/api\/v1\/(me|api_key(\.\w+)?)(\/|$)/,
];

/** Far above a package's, and short enough for the patterns above to stay quick. */
const LONGEST_PATH = 2048;

export interface Objection {
  status: 403 | 405;
  reason: string;
}

/** Why a request may not go to the registry at `url`, or null. `path` is what follows that url. */
export function objectionTo(url: string, method: string, path: string): Objection | null {
  if (method !== 'GET' && method !== 'HEAD') {
    return { status: 405, reason: 'a registry is read-only' };
  }
  const decoded = decodedPath(path);
  if (decoded.length > LONGEST_PATH) return { status: 403, reason: 'the path is too long' };
  const leaves = segmentsOf(decoded).some((part) => /^\.+\s*$|%|\p{Cc}/u.test(part));
  if (leaves || !/^[\x21-\x7e]*$/.test(path)) {
    return { status: 403, reason: "the path could lead outside the registry's url" };
  }
  const whole = (new URL(url).pathname + decoded)
    .toLowerCase()
    .replace(/;[^/\\]*/g, '')
    .replace(/[/\\]+/g, '/');
  if (ACCOUNT_PATHS.some((pattern) => pattern.test(whole))) {
    return { status: 403, reason: "a registry's accounts and tokens are not served" };
  }
  return null;
}
