import { useMemo } from 'preact/hooks';
import { type VerifyBlock, verifyBlocks } from '../../shared/verify-blocks';
import { useTaskRead } from '../review/task-scope';

/** Those of the task's current steps, in order. Undefined while they are being read. */
export function useVerifyBlocks(): VerifyBlock[] | undefined {
  const reading = useTaskRead('lazy/reports/get');
  return useMemo(
    () =>
      reading.kind === 'loading' ? undefined : verifyBlocks(reading.value?.report?.steps ?? []),
    [reading],
  );
}
