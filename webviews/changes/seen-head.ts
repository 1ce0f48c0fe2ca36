import { useEffect } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCellPart } from '../data/cell';
import { useTask } from '../review/task-scope';

/** The newest head whose diff this machine has shown for the task, which is what Accept names. */
export function useSeenHead(): string | null {
  const { platform, preferences } = useServices();
  const key = keyOf(useTask().id);
  return useCellPart(preferences, (chosen) => chosen[key] ?? platform.storage.get(key));
}

/** Call it with the head of a diff on screen, if that diff reached the end of the branch. */
export function useRecordSeenHead(taskId: string, head: string | null): void {
  const { platform, preferences } = useServices();
  useEffect(() => {
    if (head === null) return;
    platform.storage.set(keyOf(taskId), head);
    preferences.set({ ...preferences.value, [keyOf(taskId)]: head });
  }, [platform, preferences, taskId, head]);
}

function keyOf(taskId: string): string {
  return `lazy:seen-head:${taskId}`;
}
