import type { JSX } from 'preact';
import { withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useReview } from '../review/task-scope';
import { Button } from '../ui/button';
import { boxOf } from './place';

/** Takes the reply that is being written in a thread to the Ask dialog, as a new question. */
export function OnTaskInstead({
  thread,
  whyNot,
}: {
  thread: number;
  whyNot: string | null;
}): JSX.Element {
  const { drafts } = useReview();
  const { router } = useServices();
  const address = useAddress();

  function move(): void {
    drafts.move(boxOf({ on: 'thread', thread }), boxOf({ on: 'task' }), {});
    router.replace(withQuery(address, { do: 'ask' }));
  }

  return (
    <Button look="small" whyNot={whyNot} onClick={move}>
      Ask about the task instead
    </Button>
  );
}
