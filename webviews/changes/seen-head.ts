import { useEffect } from 'preact/hooks';
import { useServices } from '../app/services';
import { useStored } from '../data/stored-values';
import { useTask } from '../review/task-scope';

/** The newest head whose diff this machine has shown for the task, which is what Accept names. */
export function useSeenHead(): string | null {
  return useStored(useServices().stored, keyOf(useTask().id));
}

/** Call it with the head of a diff on screen, if that diff reached the end of the branch. */
export function useRecordSeenHead(taskId: string, head: string | null): void {
  const { stored } = useServices();
  useEffect(() => {
    if (head !== null) stored.set(keyOf(taskId), head);
  }, [stored, taskId, head]);
}

function keyOf(taskId: string): string {
  return `lazy:seen-head:${taskId}`;
}
