import { longText, shortText, words } from '../../../shared/protocol/method';
import { compactIndex } from '../../knowledge/memory/compact';
import { LONGEST_DESCRIPTION } from '../../knowledge/memory/index-line';
import { getMemory, listMemories, saveMemory } from '../../knowledge/memory/memories';
import type { Store } from '../../store/store';
import { maskAnswer } from './mask-answer';
import { inParts, pageCursor, pageOf } from './paging';
import type { RegisterTools } from './tool-kit';

export const memoryTools: RegisterTools = (kit) => {
  const { server, turn, call, answer } = kit;
  const { store } = kit.services;
  server.registerTool(
    'lazy_memory_recall',
    {
      description:
        "Reads one of the project's memories in full. Without a name, it lists them all, each with its description. To find one by its words, use lazy_search with in:memories.",
      inputSchema: {
        name: shortText.optional().describe('As the index or the list gives it.'),
        cursor: pageCursor,
      },
      annotations: { readOnlyHint: true },
    },
    ({ name, cursor }) =>
      answer(() => {
        const masker = store.memories.masker();
        return name === undefined
          ? pageOf((from) => maskAnswer(headings(store, from), masker), cursor)
          : inParts(maskAnswer(getMemory(store, name), masker), cursor);
      }),
  );
  if (turn !== null || !kit.mayAct) return;

  server.registerTool(
    'lazy_memory_save',
    {
      description:
        "Saves something that later builders and every task's agent should know, and that the repository does not say: a preference, a convention, a trap. It replaces a memory of the same name, so recall that first. For what concerns one task, use lazy_journal.",
      inputSchema: {
        name: shortText.describe(
          'Lower-case words with hyphens. Make it telling: a compacted index shows nothing else.',
        ),
        description: longText
          .optional()
          .describe(
            `The one line, of up to ${LONGEST_DESCRIPTION} characters, that goes in every prompt. By default it is the first of the body.`,
          ),
        body: words.describe('The whole memory, in Markdown.'),
      },
    },
    (params, extra) =>
      answer(() => {
        const saved = saveMemory(store, { ...params, isNew: false }, call(extra));
        return { name: saved.name, description: saved.description, version: saved.version };
      }),
  );

  server.registerTool(
    'lazy_memory_compact',
    {
      description:
        'Shortens the index of memories that every prompt carries, and gives its size in characters before and after. No memory changes, and the person can undo it. Use it only when they ask.',
      inputSchema: {
        summary: words
          .optional()
          .describe(
            "Takes the place of the lines of all today's memories, so list them first. Group them by subject, and give the names under which to read more. Without it, the index lists names alone.",
          ),
      },
    },
    (params, extra) => answer(() => compactIndex(store, params, call(extra))),
  );
};

function headings(
  store: Store,
  cursor: string | undefined,
): { items: object[]; next: string | null } {
  const { items, next } = listMemories(store, { filter: 'current', cursor, limit: 200 });
  return { items: items.map(({ name, description }) => ({ name, description })), next };
}
