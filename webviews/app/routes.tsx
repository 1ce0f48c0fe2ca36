import type { JSX } from 'preact';
import { TaskPage } from '../task/task-page';
import { NotFound } from '../ui/not-found';
import { useAddress } from './services';

export function Routes(): JSX.Element {
  const [area, name, ...rest] = useAddress().parts;
  if (area === 'tasks' && name !== undefined)
    return <TaskPage key={name} name={name} path={rest} />;
  return <NotFound />;
}
