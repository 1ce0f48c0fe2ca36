import { useEffect, useMemo } from 'preact/hooks';
import { useServices } from '../app/services';
import type { Connection } from './connection';
import { LOADING, type Reading } from './reads';
import { useLoad } from './use-load';

/** An address for bytes from the daemon, which are read once for each `key`. */
export function useObjectUrl(
  key: string,
  load: (connection: Connection) => Promise<Blob>,
): Reading<string> {
  const { connection } = useServices();
  const { value: blob, ...rest } = useLoad(key, () => load(connection));
  const url = useMemo(() => blob && URL.createObjectURL(blob), [blob]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  if (url !== undefined) return { kind: 'ready', value: url };
  return rest.kind === 'failed' ? rest : LOADING;
}
