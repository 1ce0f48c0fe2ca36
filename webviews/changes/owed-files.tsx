import type { JSX } from 'preact';
import { counted, fileName } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useReview, useTaskAll } from '../review/task-scope';
import { fileHref } from './staging';

const MOST_NAMED = 10;

/** The protected files that still hold up an accept. */
export function OwedFiles(): JSX.Element | null {
  const { code } = useReview();
  const owed =
    useTaskAll('lazy/protected/list').value?.filter(({ decision }) => decision !== 'approved') ??
    [];
  if (owed.length === 0) return null;
  return (
    <p class="callout warn row">
      <strong>{counted(owed.length, 'protected file')} not approved:</strong>
      {owed.slice(0, MOST_NAMED).map(({ path }) => (
        <a key={path} class="mono" href={fileHref(code, path)}>
          {fileName(path)}
        </a>
      ))}
      {owed.length > MOST_NAMED && (
        <a href={`${taskHref(code, 'review')}#protected`}>All of them</a>
      )}
    </p>
  );
}
