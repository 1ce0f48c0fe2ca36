import { Compass } from 'lucide';
import type { JSX } from 'preact';
import { useTitle } from '../app/services';
import { Empty } from './empty';

export function NotFound(): JSX.Element {
  useTitle('Not found');
  return (
    <Empty icon={Compass} title="There is no page at this address">
      <a href="/tasks">See all tasks</a>
    </Empty>
  );
}
