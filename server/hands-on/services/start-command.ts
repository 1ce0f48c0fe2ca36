import type { ConfigFile } from '../../config/config-file';
import type { Store } from '../../store/store';

const CLEARED = '';

/** One for the whole project, and never from a task's own files, which its agent can edit. */
export function startCommand({
  store,
  configFile,
}: {
  store: Store;
  configFile: ConfigFile;
}): string | null {
  const saved = store.facts.get('start_services_cmd');
  if (saved !== null) return saved === CLEARED ? null : saved;
  return configFile.read().config.serve.start_services_cmd ?? null;
}

export function saveStartCommand(store: Store, command: string | null): void {
  store.facts.set('start_services_cmd', command ?? CLEARED);
  store.announce({ area: 'service', task: null });
}
