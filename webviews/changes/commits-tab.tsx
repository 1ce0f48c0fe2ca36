import { GitCommitHorizontal } from 'lucide';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useTask } from '../review/task-scope';
import { CopyButton } from '../ui/copy-button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { DiffView } from './diff-view';
import { byKind } from './entries';
import { useChange } from './use-change';

/** The task's commits, or with `commit` the diff of one. */
export function CommitsTab({ commit }: { commit?: string }): JSX.Element {
  const { code, commits } = useTask();
  if (commit !== undefined) return <Commit key={commit} commit={commit} />;
  if (commits.length === 0) return <Empty icon={GitCommitHorizontal} title="No commits yet" />;
  return (
    <ul class="rows">
      {commits.map(({ id, subject }) => (
        <li key={id} class="row">
          <span class="grow">
            <a class="row-title" href={taskHref(code, 'commits', id)}>
              {oneLine(subject)}
            </a>
          </span>
          <code class="muted">{id.slice(0, 8)}</code>
          <CopyButton text={id} label="Copy the commit's id" />
        </li>
      ))}
    </ul>
  );
}

function Commit({ commit }: { commit: string }): JSX.Element {
  const { code: task, commits } = useTask();
  const { reading } = useChange({ commit });
  const subject = commits.find(({ id }) => id.startsWith(commit))?.subject ?? '';
  const view = useMemo(
    () =>
      reading.value && {
        comparison: { task, from: reading.value.from, to: reading.value.to, scope: null },
        entries: byKind(reading.value.items, []),
      },
    [reading],
  );
  return (
    <>
      <div class="page-header commit-header">
        <h2>
          {oneLine(subject)} <code class="muted">{commit.slice(0, 8)}</code>
        </h2>
        <a href={taskHref(task, 'commits')}>All commits</a>
      </div>
      <Loaded reading={reading}>{() => view && <DiffView {...view} />}</Loaded>
    </>
  );
}
