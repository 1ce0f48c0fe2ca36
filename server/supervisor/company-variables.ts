import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { type OfferedRegistry, registryVariable } from '../../shared/link';
import { BUNDLE_VARIABLES, EXTRA_ROOT_VARIABLES, SYSTEM_BUNDLES } from '../../shared/system-roots';
import { OWN_LOOPBACK } from './variables';

export interface ReachableRegistry extends OfferedRegistry {
  /** On the environment's loopback. */
  loopbackUrl: string;
  /** Whether a request for its real address comes to the supervisor. */
  isRouted: boolean;
}

/** Has the environment's tools trust `authorities`, besides what they would without lazy. */
export function trustVariables(authorities: string[], folder: string): NodeJS.ProcessEnv {
  if (authorities.length === 0) return {};
  const { env } = process;
  const roots =
    firstReadable([env.SSL_CERT_FILE, ...SYSTEM_BUNDLES]) ?? rootCertificates.join('\n');
  const variables: NodeJS.ProcessEnv = {};
  const files = new Map<string, string>();
  function point(name: string, usual: string): void {
    const before = firstReadable([env[name]]) ?? usual;
    const path = files.get(before) ?? join(folder, `authorities-${files.size + 1}.pem`);
    if (!files.has(before)) writeFileSync(path, [before, ...authorities].join('\n'));
    files.set(before, path);
    variables[name] = path;
  }
  for (const name of BUNDLE_VARIABLES) point(name, roots);
  for (const name of EXTRA_ROOT_VARIABLES) point(name, '');
  return variables;
}

/** Tells processes where the registries are, and points npm, Yarn, pip and uv at them. */
export function registryVariables(
  registries: ReachableRegistry[],
  folder: string,
): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {};
  const scopeLines: string[] = [];
  for (const registry of registries) {
    const { npmScopes, isNpmDefault, pipIndex, loopbackUrl, isRouted } = registry;
    const url = isRouted ? registry.url : loopbackUrl;
    variables[registryVariable(registry.name)] = loopbackUrl;
    scopeLines.push(...npmScopes.map((scope) => `${scope}:registry=${url}`));
    if (isNpmDefault) variables.npm_config_registry = variables.YARN_NPM_REGISTRY_SERVER = url;
    if (pipIndex !== null) variables.PIP_INDEX_URL = variables.UV_DEFAULT_INDEX = url + pipIndex;
    if (!isRouted && (isNpmDefault || npmScopes.length > 0)) {
      variables.npm_config_omit_lockfile_registry_resolved = 'true';
    }
  }
  if (scopeLines.length === 0) return variables;
  // In a file, since a shell drops a variable with a scope in its name.
  const path = join(folder, 'npmrc');
  writeFileSync(path, `${[globalNpmrc(), ...scopeLines].join('\n')}\n`);
  return { ...variables, NPM_CONFIG_GLOBALCONFIG: undefined, npm_config_globalconfig: path };
}

/** Where there is no proxy for everything, package managers still have to come by lazy's. */
export function packageProxyVariables(
  url: string,
  registries: ReachableRegistry[],
): NodeJS.ProcessEnv {
  const routed = registries.filter(({ isRouted }) => isRouted);
  return {
    LAZY_PROXY: url,
    ...(routed.some(({ pipIndex }) => pipIndex !== null) && { PIP_PROXY: url }),
    npm_config_proxy: url,
    npm_config_https_proxy: url,
    npm_config_noproxy: OWN_LOOPBACK,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
  };
}

function globalNpmrc(): string {
  const { npm_config_globalconfig, NPM_CONFIG_GLOBALCONFIG } = process.env;
  const usual = join(process.execPath, '../../etc/npmrc');
  return (
    firstReadable([npm_config_globalconfig, NPM_CONFIG_GLOBALCONFIG, usual, '/etc/npmrc']) ?? ''
  );
}

function firstReadable(paths: (string | undefined)[]): string | null {
  for (const path of paths) {
    try {
      if (path) return readFileSync(path, 'utf8');
    } catch {
      // Each is only a place where the file may be.
    }
  }
  return null;
}
