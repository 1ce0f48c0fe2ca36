import type { SearchHit } from './protocol/search';

/** What a hit is, in a few words. */
export function hitLabel({ kind, turn, version, commit, memory, conversation }: SearchHit): string {
  const which = {
    task: '',
    prompt: version === undefined || version === 1 ? '' : `version ${version}`,
    turn: turn ?? '',
    commit: commit?.slice(0, 7) ?? '',
    comment: '',
    raised: 'item',
    journal: '',
    conversation: conversation ?? '',
    memory: memory ?? '',
  }[kind];
  return `${kind} ${which}`.trimEnd();
}

/** The dashboard's address for the text that was found. */
export function hitPath(hit: SearchHit): string {
  const task = `/tasks/${encodeURIComponent(hit.task ?? '')}`;
  switch (hit.kind) {
    case 'memory':
      return `/settings/memories?name=${encodeURIComponent(hit.memory ?? '')}`;
    case 'conversation':
      return `/builders/${hit.conversation ?? ''}#message-${hit.position ?? 0}`;
    case 'prompt':
      return `${task}/summary#prompt`;
    case 'turn':
      return `${task}/turns/${hit.turn ?? ''}`;
    case 'commit':
      return `${task}/commits/${hit.commit ?? ''}`;
    case 'comment':
      return hit.thread === undefined ? `${task}/comments` : `${task}/review#thread-${hit.thread}`;
    case 'raised':
      return `${task}/raised#raised-${hit.raised ?? ''}`;
    case 'journal':
      return `${task}/journal#entry-${hit.entry ?? ''}`;
    default:
      return `${task}/summary`;
  }
}

export function searchPath(query: string): string {
  return query === '' ? '/search' : `/search?q=${encodeURIComponent(query)}`;
}
