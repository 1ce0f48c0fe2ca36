import type { JSX } from 'preact';
import type { RaisedItem } from '../../shared/protocol/raised';
import { Markdown } from '../markdown/markdown';
import { Time } from '../ui/time';

/** The task that the agent proposed with an item, and what it has added since. */
export function RaisedExtras({
  item: { proposedPrompt, comments },
}: {
  item: RaisedItem;
}): JSX.Element {
  return (
    <>
      {proposedPrompt !== null && (
        <details>
          <summary>The prompt that the agent proposes</summary>
          <Markdown text={proposedPrompt} />
        </details>
      )}
      {comments.map(({ content, actor, actorName, at }) => (
        <div class="panel stack tight">
          <p class="muted small">
            {actorName ?? actor} added, <Time at={at} />
          </p>
          <Markdown text={content} />
        </div>
      ))}
    </>
  );
}
