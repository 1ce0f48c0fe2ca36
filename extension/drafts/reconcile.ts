import type { Draft } from './draft-store';

type Texts = Pick<Draft, 'text' | 'initial' | 'synced'>;

/** What the person has written. The daemon keeps no box for anything else. */
export function ownWords({ text, initial }: Pick<Draft, 'text' | 'initial'>): string {
  return text === initial || text.trim() === '' ? '' : text;
}

/** The text of a draft, given what the daemon's box holds now. If both have changed, both stay. */
export function reconcile(draft: Texts, remote: string): string {
  const local = ownWords(draft);
  if (remote === draft.synced || remote === local) return draft.text;
  if (local === draft.synced || local === '') return remote === '' ? draft.initial : remote;
  if (local.includes(remote)) return local;
  return remote.includes(local) ? remote : `${local.trimEnd()}\n\n${remote}`;
}
