import type { Params } from '../../shared/protocol/methods';
import type { ConfigView } from '../../shared/protocol/setup';
import type { ConfigFile } from '../config/config-file';
import { listSettings } from '../config/settings';
import type { Store } from '../store/store';

export function viewConfig(configFile: ConfigFile): ConfigView {
  const reading = configFile.read();
  // Refuses, with the way to make one.
  if (!reading.exists) configFile.require();
  const { errors, warnings } = reading;
  return { path: configFile.path, settings: listSettings(reading), errors, warnings };
}

export function changeSetting(
  { store, configFile }: { store: Store; configFile: ConfigFile },
  { key, value }: Params<'lazy/config/set'>,
): ConfigView {
  configFile.set(key, value);
  store.announce({ area: 'config', task: null });
  return viewConfig(configFile);
}
