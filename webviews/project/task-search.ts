import type { TaskSummary } from '../../shared/protocol/tasks';
import type { Reading } from '../data/reads';
import { useLastAnswer } from '../data/use-last-answer';
import { useQuery } from '../data/use-read';

/** A shorter word would begin some id by chance. */
const SHORTEST_ID_PREFIX = 4;

export function hasWords(task: TaskSummary, text: string): boolean {
  const { code, goal, tags } = task;
  const own = [code, goal, ...tags.map((tag) => `#${tag}`)].join(' ').toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => own.includes(word) || hasIdPrefix(task, word));
}

export function hasIdPrefix({ id }: TaskSummary, word: string): boolean {
  return word.length >= SHORTEST_ID_PREFIX && id.startsWith(word);
}

/** At least `count` of the ended tasks, the last to change first. Those that were read stay while more come. */
export function useEnded(
  count: number | null,
  version: string | undefined,
): Reading<TaskSummary[]> {
  const reading = useQuery<TaskSummary[]>(
    count === null
      ? null
      : {
          key: `ended ${count}`,
          isOutdated: () => false,
          async load(client) {
            const tasks: TaskSummary[] = [];
            let cursor: string | undefined;
            do {
              const page = await client.call('lazy/tasks/ended', {
                cursor,
                limit: Math.min(count, 1000),
              });
              tasks.push(...page.items);
              cursor = page.next ?? undefined;
            } while (cursor !== undefined && tasks.length < count);
            return tasks;
          },
        },
    version,
  );
  return useLastAnswer(reading, count === null);
}
