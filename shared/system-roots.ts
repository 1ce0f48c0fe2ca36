/** Where systems keep their root certificates as one file: Debian and Alpine, Red Hat, SUSE, macOS. */
export const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Each replaces a tool's roots, so it has to name a bundle that has the usual ones too. */
export const BUNDLE_VARIABLES = [
  'SSL_CERT_FILE',
  'GIT_SSL_CAINFO',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'CARGO_HTTP_CAINFO',
  'AWS_CA_BUNDLE',
];

/** Each adds to a tool's roots. */
export const EXTRA_ROOT_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'DENO_CERT'];
