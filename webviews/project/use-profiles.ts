import { useState } from 'preact/hooks';
import type { Result } from '../../shared/protocol/methods';
import type { Reading } from '../data/reads';
import { useRead } from '../data/use-read';

/** Nothing announces an edit of lazy.toml by hand, so each opening of a form reads them again. */
export function useProfiles(): Reading<Result<'lazy/agents/list'>> {
  const [version] = useState(() => String(Date.now()));
  return useRead('lazy/agents/list', {}, { version });
}
