import type { Call } from '../../../shared/call';
import type { MemoryHeadingView, MemoryView } from '../../../shared/protocol/memory';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Memory, MemoryHeading } from '../../store/memory-table';
import type { Store } from '../../store/store';
import { actorFields, isoTime } from '../../tasks/summary';
import { descriptionFor, memoryName } from './index-line';

export function listMemories(
  store: Store,
  { filter, cursor, limit }: Params<'lazy/memory/list'>,
): Result<'lazy/memory/list'> {
  const found = store.memories.list(filter, Number(cursor ?? 0), limit + 1);
  const items = found.slice(0, limit).map(viewHeading);
  return { items, next: found.length > limit ? String(items.at(-1)?.version) : null };
}

export function getMemory(store: Store, name: string): MemoryView {
  return viewMemory(currentMemory(store, name));
}

export function listVersions(
  store: Store,
  params: Params<'lazy/memory/versions'>,
): Result<'lazy/memory/versions'> {
  const { name } = lastVersion(store, params.name);
  const before = Number(params.cursor ?? Number.MAX_SAFE_INTEGER);
  const { items, more } = store.memories.versions(name, before);
  return { items: items.map(viewMemory), next: more ? String(items.at(-1)?.id) : null };
}

export function saveMemory(
  store: Store,
  params: Params<'lazy/memory/save'>,
  call: Call,
): MemoryView {
  const name = memoryName(params.name);
  const last = store.memories.find(name);
  const current = last?.removedAt === null ? last : null;
  if (current !== null && params.isNew) {
    throw new Refusal('memory_exists', `There is a memory named ${name} already.`, {
      next: 'Choose another name, or edit that one.',
      command: `lazy memory show ${name}`,
    });
  }
  const { body } = params;
  const description = descriptionFor(params, current);
  if (current?.body === body && current.description === description) return viewMemory(current);
  return store.transaction(() => {
    store.requests.claim(call);
    return viewMemory(store.memories.save({ name, description, body, actor: call.actor }));
  });
}

export function removeMemory(store: Store, typed: string, call: Call): { name: string } {
  const { name } = currentMemory(store, typed);
  store.transaction(() => {
    store.requests.claim(call);
    store.memories.remove(name);
  });
  return { name };
}

export function restoreMemory(
  store: Store,
  params: Params<'lazy/memory/restore'>,
  call: Call,
): MemoryView {
  const { name } = lastVersion(store, params.name);
  const wanted = store.memories.find(name, params.version);
  const command = `lazy memory show ${name} --history`;
  if (wanted === null) {
    throw new Refusal('version_not_found', `${name} has no version ${params.version}.`, {
      next: 'Look the version up.',
      command,
    });
  }
  if (wanted.removedAt === null && params.version === undefined) {
    throw new Refusal('memory_not_removed', `${name} is not removed.`, {
      next: 'To go back to an earlier text, name its version.',
      command,
    });
  }
  const { description, body } = wanted;
  return saveMemory(store, { name, description, body, isNew: false }, call);
}

function currentMemory(store: Store, name: string): Memory {
  const memory = lastVersion(store, name);
  if (memory.removedAt === null) return memory;
  throw new Refusal('memory_removed', `The memory ${memory.name} has been removed.`, {
    next: 'Its text is kept, and a person can restore it.',
    command: `lazy memory restore ${memory.name}`,
  });
}

function lastVersion(store: Store, typed: string): Memory {
  const name = memoryName(typed);
  const memory = store.memories.find(name);
  if (memory !== null) return memory;
  throw new Refusal('memory_not_found', `There is no memory named ${name}.`, {
    next: 'Look its name up in the list of memories.',
    command: 'lazy memory',
  });
}

function viewMemory(memory: Memory): MemoryView {
  return { ...viewHeading(memory), body: memory.body };
}

function viewHeading(memory: MemoryHeading): MemoryHeadingView {
  const { id, name, description, actor, at, removedAt } = memory;
  return {
    ...{ name, description, version: id, ...actorFields(actor) },
    at: isoTime(at),
    removedAt: removedAt === null ? null : isoTime(removedAt),
  };
}
