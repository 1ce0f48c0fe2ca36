import { createHash } from 'node:crypto';
import type { CompanyNetwork } from '../../shared/link';
import { readCaFile } from '../config/ca-file';
import type { Config } from '../config/schema';
import { onlyReads, type Runner } from './runner';

/** Hands `proxy.ca_file` and `[[registries]]` to each environment, and replaces it when they change. */
export function onCompanyNetwork(runner: Runner, projectRoot: string, config: Config): Runner {
  return {
    ...runner,
    async prepare(progress, signal) {
      const company: CompanyNetwork = {
        authorities: readCaFile(projectRoot, config.proxy.ca_file),
        registries: servedRegistries(config).map((registry) => ({
          name: registry.name,
          url: registry.url,
          npmScopes: registry.npm_scopes,
          isNpmDefault: registry.npm_default,
          pipIndex: registry.pip_index ?? null,
        })),
      };
      const prepared = await runner.prepare(progress, signal);
      if (company.authorities === null && company.registries.length === 0) return prepared;
      const decisive = JSON.stringify([prepared.fingerprint, company]);
      return {
        fingerprint: createHash('sha256').update(decisive).digest('hex'),
        launch: async (spec) => ({
          ...(await prepared.launch(spec)),
          // A reader installs nothing.
          company: onlyReads(spec) ? { ...company, registries: [] } : company,
        }),
      };
    },
  };
}

/** None without a network, since the path of a request can carry data out. */
export function servedRegistries({ runner, registries }: Config): Config['registries'] {
  return runner.network === 'none' ? [] : registries;
}
