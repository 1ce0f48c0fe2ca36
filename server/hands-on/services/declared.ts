import { nearestName } from '../../../shared/nearest-name';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';

export interface Service {
  name: string;
  port: number;
}

/** From the project's root only: a task's own files cannot give a port an address. */
export function declaredServices(configFile: ConfigFile): Service[] {
  const { services } = configFile.read().config.serve;
  return Object.entries(services).map(([name, port]) => ({ name, port }));
}

export function findService(configFile: ConfigFile, name: string): Service | null {
  return declaredServices(configFile).find((service) => service.name === name) ?? null;
}

export function requireService(configFile: ConfigFile, name: string): Service {
  const service = findService(configFile, name.toLowerCase());
  if (service !== null) return service;
  // A fault in the file may be why it is missing.
  const names = Object.keys(configFile.require().serve.services);
  const onPort = declaredServices(configFile).find(({ port }) => String(port) === name);
  const near = onPort?.name ?? nearestName(name, names);
  const known = names.length === 0 ? '' : ` There are: ${names.join(', ')}.`;
  throw new Refusal('service_not_found', `No service is named "${name}".${known}`, {
    next: `${near === undefined ? 'Declare' : `Did you mean ${near}? If not, declare`} it under [serve.services], as NAME = PORT.`,
    files: [configFile.path],
  });
}
