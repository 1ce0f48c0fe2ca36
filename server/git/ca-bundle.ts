import { homedir } from 'node:os';
import type { ReadAuthorities } from '../config/ca-file';
import { readOptionalFile } from '../home/optional-file';
import { replaceFile } from '../home/replace-file';
import { withSystemRoots } from '../proxy/trust';
import type { Git } from './run-git';
import type { Settings } from './settings';

export interface CaBundle {
  authorities: ReadAuthorities;
  /** Where the bundle is written, since git takes one file in place of its own roots. */
  path: string;
}

/** Git that trusts `proxy.ca_file` besides what the user has it trust. */
export function trusting(git: Git, settings: Settings, { authorities, path }: CaBundle): Git {
  const pem = authorities();
  if (pem === null) return git;
  const { GIT_SSL_CAINFO, GIT_PROXY_SSL_CAINFO, CURL_CA_BUNDLE, SSL_CERT_FILE } = git.env;
  const configured = settings.get('http.sslcainfo')?.replace(/^~(?=\/)/, homedir());
  const bundle = withSystemRoots(pem, [GIT_SSL_CAINFO, configured, CURL_CA_BUNDLE, SSL_CERT_FILE]);
  if (readOptionalFile(path) !== bundle) replaceFile(path, bundle, 0o600);
  const hasOwnForProxy =
    (GIT_PROXY_SSL_CAINFO ?? settings.get('http.proxysslcainfo')) !== undefined;
  // As a setting where possible, which leaves the user's own for a single URL in force.
  return git.with({
    env: GIT_SSL_CAINFO === undefined ? {} : { GIT_SSL_CAINFO: path },
    config: { 'http.sslCAInfo': path, ...(!hasOwnForProxy && { 'http.proxySSLCAInfo': path }) },
  });
}
