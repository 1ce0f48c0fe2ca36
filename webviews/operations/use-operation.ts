import { useMemo } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { Operation, type OperationState } from './operation';

/** The component renders again as the operation goes on. Those of one `name` never send one call twice. */
export function useOperation(name?: string): [Operation, OperationState] {
  const {
    connection,
    platform: { storage },
  } = useServices();
  const operation = useMemo(
    () =>
      new Operation(
        connection,
        name === undefined ? undefined : { storage, key: `lazy:unanswered:${name}` },
      ),
    [connection, name],
  );
  return [operation, useCell(operation.state)];
}
