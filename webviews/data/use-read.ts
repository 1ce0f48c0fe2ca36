import { useLayoutEffect, useMemo } from 'preact/hooks';
import { touches } from '../../shared/changes';
import type { PagedMethod } from '../../shared/protocol-client';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { useServices } from '../app/services';
import { Cell, useCell } from './cell';
import { OUTDATED_BY } from './outdated-by';
import { LOADING, type Query, type Reading } from './reads';

export type Items<Name extends PagedMethod> = Result<Name>['items'];

export interface ReadOptions {
  /** Only this task's changes count. */
  taskId?: string;
  /** Another value has it read again, while the last answer stays on the page. */
  version?: string;
}

const NEVER = new Cell(LOADING);

/** A null query stays `loading`. Its value has to survive JSON, by which answers are compared. */
export function useQuery<Value>(query: Query<Value> | null, version?: string): Reading<Value> {
  const { reads } = useServices();
  const read = useMemo(() => query && reads.of(query), [reads, query?.key]);
  useLayoutEffect(() => read?.use(version), [read, version]);
  return useCell<Reading<Value>>(read?.reading ?? NEVER);
}

/** One answer, kept current. */
export function useRead<Name extends MethodName>(
  method: Name,
  params: Input<Name> | null,
  { taskId, version }: ReadOptions = {},
): Reading<Result<Name>> {
  return useQuery<Result<Name>>(
    params && {
      key: JSON.stringify([method, params]),
      load: (client) => client.call(method, params),
      isOutdated: (changes) => touches(changes, OUTDATED_BY[method] ?? [], taskId),
    },
    version,
  );
}

/** The items of every page, kept current. */
export function useAll<Name extends PagedMethod>(
  method: Name,
  params: Input<Name> | null,
  { taskId, version }: ReadOptions = {},
): Reading<Items<Name>> {
  return useQuery<Items<Name>>(
    params && {
      key: JSON.stringify(['all', method, params]),
      load: (client) => client.all(method, params),
      isOutdated: (changes) => touches(changes, OUTDATED_BY[method] ?? [], taskId),
    },
    version,
  );
}

export function useOpenTasks(): Reading<TaskSummary[]> {
  return useAll('lazy/tasks/list', {});
}
