import type { JSX } from 'preact';
import { withQuery } from '../app/router';
import { useAddress } from '../app/services';

/** Pages through a log whose cursor is `before` in the address. */
export function OlderLinks({ next }: { next: string | null }): JSX.Element {
  const address = useAddress();
  return (
    <div class="row">
      {address.query.has('before') && (
        <a class="button" href={withQuery(address, { before: null })}>
          Newest
        </a>
      )}
      {next !== null && (
        <a class="button" href={withQuery(address, { before: next })}>
          Older
        </a>
      )}
    </div>
  );
}
