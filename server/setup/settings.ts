import { isIP } from 'node:net';
import type { Params } from '../../shared/protocol/methods';
import type { ConfigView } from '../../shared/protocol/setup';
import { Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import { parseDotted } from '../config/key-path';
import { listSettings } from '../config/settings';
import type { Store } from '../store/store';
import { hostRefusal } from './listening';

export function viewConfig(configFile: ConfigFile): ConfigView {
  const reading = configFile.read();
  // Refuses, with the way to make one.
  if (!reading.exists) configFile.require();
  const { errors, warnings, diagnostics } = reading;
  return { path: configFile.path, settings: listSettings(reading), errors, warnings, diagnostics };
}

export function changeSetting(
  { store, configFile }: { store: Store; configFile: ConfigFile },
  { key, value }: Params<'lazy/config/set'>,
): ConfigView {
  // Or this would be the way to take a protection off without the passphrase.
  if (parseDotted(key.trim())?.[0] === 'protection') {
    throw new Refusal('protected_setting', `${key} has a command of its own.`, {
      next: 'Name a branch or a task, and say "on" or "off".',
      command: 'lazy protect --help',
    });
  }
  if (parseDotted(key.trim())?.join('.') === 'server.host' && isIP(value.trim()) !== 0) {
    const server = { ...configFile.read().config.server, host: value.trim() };
    const refusal = hostRefusal(server, () => store.members.isTeam());
    if (refusal !== null) throw refusal;
  }
  configFile.set(key, value);
  store.announce({ area: 'config', task: null });
  return viewConfig(configFile);
}
