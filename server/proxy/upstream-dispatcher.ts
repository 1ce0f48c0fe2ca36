import { type Dispatcher, EnvHttpProxyAgent } from 'undici';

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Reaches model endpoints as the host's proxy settings say. It never follows a redirect. */
export function createDispatcher(env: NodeJS.ProcessEnv): Dispatcher {
  const setting = (name: string): string =>
    [env[name], env[name.toUpperCase()]].find((value) => value?.trim())?.trim() ?? '';
  const withScheme = (address: string): string =>
    address === '' || address.includes('://') ? address : `http://${address}`;
  const exempt = setting('no_proxy');
  return new EnvHttpProxyAgent({
    httpProxy: withScheme(setting('http_proxy')),
    httpsProxy: withScheme(setting('https_proxy')),
    // A company's proxy cannot reach a model server on this machine.
    noProxy: exempt === '*' ? exempt : `${exempt},${LOOPBACK}`,
  });
}
